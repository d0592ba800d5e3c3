// What outlives a reload. It belongs to the tab, and goes when that is closed.

/** Storage may be full or switched off; the page works without it. */
export function remember(name, value) {
  try {
    sessionStorage.removeItem(name);
    sessionStorage.setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(name));
  } catch {
    return null;
  }
}
