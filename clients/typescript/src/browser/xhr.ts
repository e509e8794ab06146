/**
 * In WebKit, `fetch` holds back the end of a burst until more bytes come (bug 322545), and a watch
 * may have none to send until the player has answered that very burst. `XMLHttpRequest` does not.
 */

/**
 * As much of `fetch` as a Connect stream uses. It resolves only with the first byte of the body, and
 * keeps the whole body in memory until the signal aborts.
 * @internal
 */
export const fetchByXhr: typeof fetch = async (input, { method = "GET", ...init } = {}) => {
  const { url, headers } = new Request(input, { headers: init.headers ?? {} });
  init.signal?.throwIfAborted();
  const xhr = new XMLHttpRequest();
  init.signal?.addEventListener("abort", () => {
    xhr.abort();
  });

  let wake: (() => void) | undefined;
  xhr.onreadystatechange = xhr.onprogress = () => wake?.();
  /** As in `fetch`, a failure is a `TypeError`. */
  async function until(condition: () => boolean): Promise<void> {
    while (!condition()) {
      if (xhr.readyState === xhr.DONE || xhr.readyState === xhr.UNSENT) {
        throw new TypeError("The connection failed");
      }
      await new Promise<void>((resolve) => (wake = resolve));
    }
  }

  xhr.open(method, url);
  headers.forEach((value, name) => {
    xhr.setRequestHeader(name, value);
  });
  // Only text can be read as it comes. In this encoding, a character's low byte is the byte sent.
  xhr.overrideMimeType("application/octet-stream; charset=x-user-defined");
  xhr.send(init.body as XMLHttpRequestBodyInit);

  await until(() => xhr.status !== 0);
  if (xhr.responseURL !== url) throw new TypeError("The call was redirected");

  let taken = 0;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const isWhole = () => xhr.readyState === xhr.DONE && xhr.status !== 0;
      await until(() => xhr.responseText.length > taken || isWhole());
      const text = xhr.responseText.slice(taken);
      taken += text.length;
      if (text) controller.enqueue(Uint8Array.from(text, (character) => character.charCodeAt(0)));
      else controller.close();
    },
  });
  const kind = xhr.getResponseHeader("content-type") ?? "";
  return new Response(body, { status: xhr.status, headers: { "content-type": kind } });
};
