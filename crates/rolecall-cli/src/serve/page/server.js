// Asks the server for results, and says in a reader's words why there are none.

const maxBody = Number(document.body.dataset.maxBody);
/** A server that works gives up by itself within its timeout; one that does not has hung. */
const patienceSeconds = Math.ceil(Number(document.body.dataset.timeout)) + 10;

const UNREACHABLE = "the server cannot be reached";

export class Refusal extends Error {
  constructor(message, needsToken = false) {
    super(message);
    this.needsToken = needsToken;
  }
}

/** The engines that are loaded, and whether there is a token. */
export async function health() {
  return (await fetch("healthz")).json();
}

/** The markup and the downloads of both views, by file name, such as `roles.csv`. */
export async function results({ text, options }, token, cancelled) {
  const body = new Blob([JSON.stringify({ text })], { type: "application/json" });
  if (body.size > maxBody) {
    const most = Math.floor((text.length * maxBody) / body.size);
    throw new Refusal(`the text is too long. It has ${text.length.toLocaleString("en")} characters, `
      + `and this server takes about ${most.toLocaleString("en")} at a time`);
  }
  // No header can hold other characters, so no token has them.
  if (/[^ -~]/.test(token)) throw wrongToken(token);
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const hung = new AbortController();
  const timer = setTimeout(() => hung.abort(), patienceSeconds * 1000);
  const signal = AbortSignal.any([cancelled, hung.signal]);
  const query = new URLSearchParams({ ...options, to: "page" });
  try {
    const response = await fetch(`v1/label?${query}`, { method: "POST", headers, body, signal });
    if (!response.ok) throw await refusal(response, token);
    return Object.fromEntries(await response.formData());
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(hung.signal.aborted
      ? `the server gave no answer in ${patienceSeconds} seconds`
      : UNREACHABLE);
  } finally {
    clearTimeout(timer);
  }
}

function wrongToken(token) {
  return new Refusal(token
    ? "that access token is wrong"
    : "this server needs an access token. Ask whoever runs it", true);
}

/** A proxy in front of the server may answer too, and not in JSON. */
async function refusal(response, token) {
  const { code, error } = await response.json().catch(() => ({}));
  if (response.status === 401) return wrongToken(token);
  if (response.status === 413) return new Refusal("the text is too long. Try a part of it");
  if (code === "busy") return new Refusal("the server is busy. Try again in a moment");
  if (code === "timeout") return new Refusal("it took too long. Try again, or try a shorter text");
  return new Refusal(error ?? `${UNREACHABLE} (status ${response.status})`);
}
