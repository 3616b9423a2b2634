/** The built module that threads run. This file lies directly in src/, so that the path holds there and in dist/. */
export const threadUrl = (): string => new URL("../dist/thread.js", import.meta.url).href;
