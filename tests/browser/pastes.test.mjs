// From ten lines of a ticket to the cause: the command to run next, the box for its output, and taking a paste back.
import assert from "node:assert/strict";
import { reach } from "../../scripts/lib/site.mjs";
import { demo, empty, finding, press, screen, see } from "./harness.mjs";

const ROWS = `NAME    READY   STATUS             RESTARTS   AGE
web-1   0/1     CrashLoopBackOff   6          9m
db-0    1/1     Running            0          9m`;

async function paste(page, button, text) {
  await press(page, button);
  await page.getByLabel("Text to read").fill(text);
  await press(page, "Read it");
}

async function answer(page, command, output) {
  await page.getByLabel(`Output of ${command}`).fill(output);
  await press(page, "Add to the dump");
}

empty("the output of the next command settles the cause, and can be removed again", async (page) => {
  await paste(page, "Paste text", ROWS);
  await answer(page, "kubectl logs web-1", "exec /app/web: exec format error");
  await finding(page, "wrong-platform").waitFor();

  await screen(page, "Sources");
  await press(page, "Remove pasted text 2");
  await page.getByRole("button", { name: "Remove pasted text 2" }).waitFor({ state: "detached" });
  await reach(page, "ready");
  await screen(page, "Overview");
  assert.doesNotMatch(await finding(page, "crash-loop").textContent(), /wrong-platform/);

  await screen(page, "Sources");
  await press(page, "Remove pasted text");
  await reach(page, "empty");
});

empty("text that cannot be read gets a command, and a box for its output", async (page) => {
  await paste(page, "Paste text", "Nothing works since the morning.");
  await reach(page, "failed");
  await answer(page, "kubectl get pods,events -A", ROWS);
  await finding(page, "web-1").waitFor();
});

empty("a healthy paste asks for what could still show a fault", async (page) => {
  await paste(page, "Paste text", ROWS.replace(/web-1.*\n/, ""));
  await see(page, ".wanted", "kubectl get pods,events -A");
});

demo("a paste joins an open dump", async (page) => {
  await paste(page, "Paste…", 'Error: admission webhook "gate.example.org" denied the request: no owner');
  await finding(page, "gate.example.org").waitFor();
});
