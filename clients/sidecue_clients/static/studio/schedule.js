// The form that schedules a broadcast: its start in the operator's time zone, a row for each advert break, and what a
// lag does to guesses.

/** @param {HTMLFormElement} form */
function setUp(form) {
  const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (form.querySelector(selector));
  const start = form.querySelector("[type=datetime-local]");
  const pattern = /** @type {HTMLTemplateElement} */ (part("template"));
  const [breaks, add] = [part(".breaks"), part(".add")];

  function renumber() {
    [...breaks.children].forEach((row, number) => {
      for (const input of row.querySelectorAll("input")) input.name = input.name.replace(/(_\d+)?$/, `_${number}`);
    });
    add.hidden = breaks.children.length >= Number(breaks.dataset.most);
  }

  if (start instanceof HTMLInputElement) {
    part(".zone").textContent = Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
    form.addEventListener("formdata", ({ formData }) => formData.set("starts_at", String(new Date(start.value).getTime())));
  }
  renumber();
  add.addEventListener("click", () => {
    breaks.append(pattern.content.cloneNode(true));
    renumber();
    breaks.lastElementChild?.querySelector("input")?.focus();
  });
  breaks.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    target.closest("li")?.remove();
    renumber();
    add.focus();
  });
}

/** @param {HTMLFormElement} form */
function showWithLag(form) {
  const [fields, lag] = [form.querySelector(".with-lag"), form.elements.namedItem("max_lag")];
  if (!(fields instanceof HTMLElement && lag instanceof HTMLInputElement)) return;
  const update = () => (fields.hidden = !(lag.valueAsNumber > 0));
  lag.addEventListener("input", update);
  update();
}

for (const form of document.forms) {
  if (form.matches(".schedule")) setUp(form);
  showWithLag(form);
}
