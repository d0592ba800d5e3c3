// The server renders both views and their downloads; this asks for them, keeps and shows them.

import { recall, remember } from "./memory.js";
import * as server from "./server.js";

const byId = (id) => document.getElementById(id);
const fields = ["text", "engine", "predicates", "token"].map(byId);
const [text, engine, predicates, token] = fields;
const [form, cancel, status, results, records] =
  ["form", "cancel", "status", "results", "records"].map(byId);
const views = ["roles", "statements"].map(byId);

/** A page that waits this long says so. */
const SLOW_SECONDS = 5;

/** The files of the results on screen, so that a download needs no server. */
let files = recall("files");
let view = recall("view") ?? "roles";
/** Cancels the request under way, so that a late answer never replaces a newer one. */
let pending = null;

function say(message, failed = false) {
  status.textContent = message;
  status.classList.toggle("failed", failed);
}

function count(selector, noun) {
  const number = records.querySelectorAll(selector).length;
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

function show() {
  results.hidden = !files;
  if (!files) return;
  for (const button of views) button.setAttribute("aria-pressed", button.id === view);
  // The server has escaped the text in it, and the page's policy would run no script there.
  records.innerHTML = files[`${view}.html`];
  if (pending) return;
  const found = view === "roles" ? count(".rc-frame", "frame") : count(".statement", "statement");
  say(`${found} in ${count(".rc-sentence", "sentence")}`);
}

/** Drops the request under way, for another or for none. */
function waitFor(request) {
  pending?.abort();
  pending = request;
  if (!request && document.activeElement === cancel) byId("label").focus();
  cancel.hidden = !request;
  records.setAttribute("aria-busy", Boolean(request));
}

function fail(reason) {
  say(`Not labelled: ${reason}.${files ? " The results below are the earlier ones." : ""}`, true);
}

async function label(request) {
  waitFor(new AbortController());
  const { signal } = pending;
  say("Labelling…");
  const sayItIsSlow = () => signal.aborted || say("Still waiting for the server. You can cancel.");
  setTimeout(sayItIsSlow, SLOW_SECONDS * 1000);
  try {
    const answer = await server.results(request, token.value.trim(), signal);
    if (signal.aborted) return;
    waitFor(null);
    files = answer;
    // Results that are too large to keep are asked for again after a reload.
    remember("unkept", null);
    if (!remember("files", files)) remember("unkept", request);
    show();
  } catch (error) {
    if (signal.aborted) return;
    waitFor(null);
    fail(error.message);
    if (error.needsToken) {
      byId("token-field").hidden = false;
      token.focus();
      token.select();
    }
  }
}

function labelTheForm() {
  text.value ||= text.placeholder;
  formChanged();
  const options = { predicates: predicates.value };
  if (!byId("engine-choice").hidden) options.engine = engine.value;
  label({ text: text.value, options });
}

function download(format) {
  const name = `${view}.${format}`;
  // Without this mark, spreadsheets take UTF-8 for a local code page and garble "café".
  const mark = format === "csv" ? "\ufeff" : "";
  const type = format === "csv" ? "text/csv" : "application/json";
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([mark, files[name]], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  if (!pending) say(`Sent ${name} to your downloads.`);
}

function fitTheText() {
  const { scrollX, scrollY } = window;
  text.style.height = "auto";
  text.style.height = `${text.scrollHeight + text.offsetHeight - text.clientHeight}px`;
  window.scrollTo(scrollX, scrollY);
}

function formChanged() {
  remember("form", Object.fromEntries(fields.map((field) => [field.id, field.value])));
  const offered = [engine, predicates].filter((choice) => !choice.parentElement.hidden);
  const lines = offered.map((choice) => choice.selectedOptions[0]?.dataset.about);
  byId("about").textContent = lines.join("\n");
  fitTheText();
}

async function offerWhatTheServerHas(wantedEngine) {
  const { engines, needs_token } = await server.health();
  const options = [...engine.options];
  engine.replaceChildren(...engines.map((name) => options.find(({ value }) => value === name)));
  engine.value = engines.includes(wantedEngine) ? wantedEngine : engines[0];
  byId("engine-choice").hidden = engines.length < 2;
  byId("token-field").hidden = !needs_token;
}

form.addEventListener("input", formChanged);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  labelTheForm();
});
text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    labelTheForm();
  }
});
window.addEventListener("resize", fitTheText);
for (const choice of [engine, predicates]) {
  choice.addEventListener("change", () => text.value && labelTheForm());
}
cancel.addEventListener("click", () => {
  waitFor(null);
  fail("you cancelled");
});
for (const button of views) {
  button.addEventListener("click", () => {
    view = button.id;
    remember("view", view);
    show();
  });
}
for (const format of ["json", "csv"]) {
  byId(format).addEventListener("click", () => download(format));
}

const saved = recall("form") ?? {};
for (const field of fields) field.value = saved[field.id] ?? field.value;
fitTheText();
show();
const unkept = recall("unkept");
if (unkept) label(unkept);
await offerWhatTheServerHas(saved.engine).catch(() => say("The server cannot be reached.", true));
formChanged();
