// Every field of a schedule and a filter can be seen, set and cleared through the screen. Each
// example is saved through the API as "model". What its editor shows is then entered in the editor
// of "copy", which must end up the same.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { FILTERS, inputOf, prepare, SCHEDULES, stepsOf } from "../console/fields.js";
import { ok } from "../support/harness.js";
import { startMailServer } from "../support/mail-server.js";
import { commandFolder, openConsole, useBrowser } from "./browser.js";

useBrowser();

interface Control {
  field: string;
  type: string;
  /** Its place among its field's boxes or buttons. */
  place: number;
  value: string;
  checked: boolean;
}

const CONTROLS = ":is(input, select, textarea)";

function readControls(page: Page): Promise<Control[]> {
  return page.locator("form [data-field]").evaluateAll(
    (fields, selector) =>
      fields.flatMap((field) =>
        [...field.querySelectorAll<HTMLInputElement>(selector)].map(
          ({ type, value, checked }, place) => ({
            field: field.dataset.field,
            type,
            place,
            value,
            checked,
          }),
        ),
      ),
    CONTROLS,
  );
}

async function enter(page: Page, { field, type, place, value, checked }: Control) {
  const control = page.locator(`[data-field="${field}"] ${CONTROLS}`).nth(place);
  if (type === "radio" && !checked) return;
  await control.evaluate((element) => element.closest("details")?.setAttribute("open", ""));
  if (type === "radio" || type === "checkbox") await control.setChecked(checked);
  else if (type === "select-one") await control.selectOption(value);
  else await control.fill(value);
}

/** Such as "Condition 1", for each row of the form's lists. */
const rowsOf = (page: Page) =>
  page.locator(".list-row").evaluateAll((rows) => rows.map((row) => row.ariaLabel));

test.each([
  { noun: "schedule", examples: SCHEDULES, save: "saveSchedule" },
  { noun: "filter", examples: FILTERS, save: "saveFilter" },
])("every field of a $noun", async ({ noun, examples, save }) => {
  const { page, client, visit, press } = await openConsole({
    DULY_COMMANDS: commandFolder("true"),
    DULY_SMTP: (await startMailServer()).url,
  });
  await prepare(client);
  page.on("dialog", (dialog) => void dialog.accept());
  async function openEditor(address: string) {
    await visit(address);
    await page.getByRole("button", { name: `Save ${noun}` }).waitFor();
  }

  for (const [step, fields] of stepsOf(examples).entries()) {
    const model = ok(await client[save]({ input: inputOf("model", fields) })).definition;
    await visit(`${noun}s/model`);
    const facts = page.getByRole("region", { name: "Definition" }).locator("dl > div");
    await facts.first().waitFor();
    const card = await facts.evaluateAll((all) =>
      all.map((fact) => [...fact.children].map((part) => part.textContent).join(": ")).join("\n"),
    );
    const notes = await page.locator("main > .note").allTextContents();
    for (const [, shown] of Object.values(fields))
      expect([card, ...notes].join("\n")).toContain(shown);

    await openEditor(`${noun}s/model/edit`);
    const [rows, controls] = [await rowsOf(page), await readControls(page)];
    // No two schedules may have one ping secret.
    if (model.action?.ping) ok(await client.deleteSchedule({ name: "model", withHistory: true }));
    await openEditor(step === 0 ? `new-${noun}` : `${noun}s/copy/edit`);
    for (const _ of await rowsOf(page))
      await page.getByRole("button", { name: "Remove" }).first().press("Enter");
    for (const row of rows)
      await page
        .getByRole("button", { name: new RegExp(`Add an? ${row.split(" ")[0]}`, "i") })
        .press("Enter");
    for (const control of controls) {
      // The editor never shows a saved secret.
      if (control.field.endsWith(".secret")) control.value ||= String(fields[control.field][0]);
      if (control.field === "name") control.value = "copy";
      const isEntered = (each: Control) => JSON.stringify(each) === JSON.stringify(control);
      if (!(await readControls(page)).some(isEntered)) await enter(page, control);
    }
    const reply = page.waitForResponse((each) => /mutation Save/.test(each.request().postData()));
    await press(`Save ${noun}`);
    const { data } = await (await reply).json();
    expect(ok(data[save]).definition).toEqual({ ...model, name: "copy" });
    await page.getByText("Saved.").first().waitFor();
  }
});
