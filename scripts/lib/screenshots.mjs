// The pictures of the README and the guide.
import { join } from "node:path";
import { ROOT, launch, openDemo, serve } from "./site.mjs";

const PICTURES = [
  { name: "overview", route: "overview", shown: ".finding" },
  { name: "log", route: "pods?sel=Pod/orders/orders-api-ccbcc99f6-t4mmh&tab=logs", shown: ".line" },
  { name: "logs", route: "logs?level=warning&events=1", shown: ".hit" },
  { name: "timeline", route: "timeline?ns=orders", shown: ".lane" },
  { name: "map", route: "map?ns=orders", shown: ".box", dark: true },
];

const [site, browser] = [await serve(), await launch()];
for (const { name, route, shown, dark } of PICTURES) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 820 }, colorScheme: dark ? "dark" : "light" });
  await page.goto(`${site.url}#/${route}`);
  await openDemo(page);
  await page.mouse.move(0, 0);
  await page.locator(shown).first().waitFor();
  await page.waitForTimeout(500);
  await page.screenshot({ path: join(ROOT, `docs/images/${name}.png`) });
}
await browser.close();
site.stop();
