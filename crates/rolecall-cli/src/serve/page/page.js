// The server renders the records, as `label --to html` does; this only asks for them.

const [form, text, engine, predicates, token, status, records] = [
  "form", "text", "engine", "predicates", "token", "status", "records",
].map((id) => document.getElementById(id));
const downloads = ["json", "csv"].map((id) => document.getElementById(id));

/** The request whose answer is on the page, which is also what a download holds. */
let shown = null;
/** Cancels the request under way, so that a late answer never replaces a newer one. */
let pending = new AbortController();

function say(message, failed = false) {
  status.textContent = message;
  status.classList.toggle("failed", failed);
}

function askForToken() {
  document.getElementById("token-field").hidden = false;
}

async function send(request, to, signal) {
  const headers = new Headers({ "Content-Type": "application/json" });
  if (token.value) {
    headers.set("Authorization", `Bearer ${token.value.trim()}`);
  }
  const query = new URLSearchParams({ ...request.options, to });
  const body = JSON.stringify({ text: request.text });
  const response = await fetch(`v1/label?${query}`, { method: "POST", headers, body, signal })
    .catch(() => Promise.reject(new Error("the server cannot be reached")));
  if (response.status === 401) {
    askForToken();
    token.focus();
    throw new Error("this server needs its token");
  }
  if (!response.ok) {
    const failure = await response.json().catch(() => ({}));
    throw new Error(failure.error ?? `the server answered with status ${response.status}`);
  }
  return response;
}

function show(request, markup) {
  shown = request;
  // The server has escaped the text in it, and the page's policy would run no script there.
  records.innerHTML = markup;
  records.setAttribute("aria-busy", "false");
  for (const button of downloads) button.disabled = !request;
}

function count(selector, noun) {
  const number = records.querySelectorAll(selector).length;
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

async function label() {
  pending.abort();
  pending = new AbortController();
  const { signal } = pending;
  text.value ||= text.placeholder;
  const options = { predicates: predicates.value };
  if (engine.value) options.engine = engine.value;
  const request = { text: text.value, options };
  say("Labelling…");
  records.setAttribute("aria-busy", "true");
  try {
    const markup = await (await send(request, "html-fragment", signal)).text();
    if (signal.aborted) return;
    show(request, markup);
    say(`${count(".rc-frame", "frame")} in ${count(".rc-sentence", "sentence")}`);
  } catch (error) {
    if (signal.aborted) return;
    show(null, "");
    say(`Not labelled: ${error.message}.`, true);
  }
}

async function download(format) {
  try {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await (await send(shown, format)).blob());
    link.download = `roles.${format}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (error) {
    say(`Not downloaded: ${error.message}.`, true);
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  label();
});
text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    label();
  }
});
for (const choice of [engine, predicates]) {
  choice.addEventListener("change", () => text.value && label());
}
for (const button of downloads) {
  button.addEventListener("click", () => download(button.id));
}

try {
  const health = await (await fetch("healthz")).json();
  engine.append(...health.engines.map((name) => new Option(name)));
  document.getElementById("engine-choice").hidden = health.engines.length < 2;
  if (health.needs_token) askForToken();
} catch {
  say("The server cannot be reached.", true);
}
