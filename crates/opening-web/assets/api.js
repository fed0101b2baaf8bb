// Calls to the server. Addresses are relative, so they carry the token of the page's link.

const TIMEOUT_MS = 120_000;

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [content] a file, or something to send as JSON
 * @returns {Promise<any>}
 */
export async function call(method, path, content) {
  const isFile = content instanceof Blob;
  const response = await fetch(`api/${path}`, {
    method,
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? content : JSON.stringify(content),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Error("the server did not answer; try again in a moment");
  });
  if (response.ok) return response.json();
  // A proxy's refusal is a page of HTML.
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
  const cause = isOurs ? await response.text() : `a proxy answered with status ${response.status}`;
  throw new Refusal(response.status, cause);
}
