// What a user does with a case, for the tests of pins, case files and kept cases.
import { readFileSync } from "node:fs";
import { CART, go, press, screen, see } from "./harness.mjs";

export const noteBar = (page) => page.getByRole("region", { name: "New pin" });
export const keepSwitch = (page) => page.getByLabel("Keep in this browser");

/** Types the note of the pin that was just made, as the focus allows without a click. */
export async function note(page, text) {
  await noteBar(page).locator("textarea:focus").waitFor();
  await page.keyboard.insertText(text);
  await page.keyboard.press("Enter");
  await noteBar(page).waitFor({ state: "detached" });
}

export async function pinField(page, line, text, key = CART) {
  await go(page, `resources?sel=${key}&tab=yaml`);
  await press(page.locator(".yaml .line", { hasText: line }), "Pin");
  await note(page, text);
}

export async function showCase(page) {
  await screen(page, "Case");
  await see(page, ".case-verdict");
}

/** The notes of the pins, in the order of the page, once there are that many. */
export async function notes(page, count) {
  await page.waitForFunction((count) => document.querySelectorAll(".pins textarea").length === count, count);
  return page.locator(".pins textarea").evaluateAll((boxes) => boxes.map((box) => box.value));
}

export async function saveCaseFile(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save case file")]);
  return readFileSync(await download.path());
}

export const warnsOnLeaving = (page) =>
  page.evaluate(() => !window.dispatchEvent(new Event("beforeunload", { cancelable: true })));
