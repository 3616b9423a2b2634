export const statusIs = (page, text) =>
  page
    .getByRole("status")
    .getByText(new RegExp(`${text}$`))
    .waitFor();

/** Where an [x, y] of the picture is on the screen. */
export const onScreen = (page, point) =>
  page.locator("#board").evaluate((board, [x, y]) => {
    const { a, e, f } = board.getScreenCTM();
    return [a * x + e, a * y + f];
  }, point);

/** Drags from one [x, y] of the screen to another. */
export async function dragOnScreen(page, from, to, button = "left") {
  await page.mouse.move(...from);
  await page.mouse.down({ button });
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up({ button });
}

/** Drags from one [x, y] to another, in the picture's pixels. */
export const drag = async (page, from, to) =>
  dragOnScreen(page, await onScreen(page, from), await onScreen(page, to));

export const click = async (page, point) => page.mouse.click(...(await onScreen(page, point)));
