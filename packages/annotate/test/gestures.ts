export const statusIs = (page, text) =>
  page
    .getByRole("status")
    .getByText(new RegExp(`${text}$`))
    .waitFor();

/** Drags from one [x, y] to another, in the picture's pixels. */
export async function drag(page, from, to) {
  const { a, e, f } = await page.locator("#board").evaluate((board) => {
    const { a, e, f } = board.getScreenCTM();
    return { a, e, f };
  });
  await page.mouse.move(a * from[0] + e, a * from[1] + f);
  await page.mouse.down();
  await page.mouse.move(a * to[0] + e, a * to[1] + f);
  await page.mouse.up();
}
