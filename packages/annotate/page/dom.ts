export const byId = <Kind extends Element = HTMLElement>(id: string) =>
  document.querySelector(`#${id}`) as Kind;

/** A new element. Strings among its children stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
