// What a person does on the page.

export const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** The page says "Copied" for a moment only, so it watches for that itself. */
export async function copy(page, act) {
  await page.evaluate(() => {
    window.copied = new Promise((resolve) => {
      const look = (changes) => changes.some(({ target }) => target.textContent === "Copied") && resolve();
      new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
    });
  });
  await act();
  await page.evaluate(() => window.copied);
}

/** Moves the mouse to the middle of a rectangle of the window, and returns that rectangle on the page. */
export async function pointAt(page, rect) {
  const picture = page.locator("#picture");
  await picture.waitFor();
  const box = await picture.boundingBox();
  const scale = box.width / (await picture.evaluate((image) => image.naturalWidth));
  const [x, y, width, height] = [
    box.x + rect.x * scale,
    box.y + rect.y * scale,
    rect.width * scale,
    rect.height * scale,
  ];
  await page.mouse.move(x + width / 2, y + height / 2);
  return { x, y, width, height };
}

export async function inspect(hub, target) {
  return (await hub.call("qt_get_widget", { ...target, compact: false })).data;
}
