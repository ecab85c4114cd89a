// The time from the service worker hearing the button to the first frame with a pin in it, by the
// browser's own clock, so that the test driver's round trips are not counted.

import { setTimeout as pause } from "node:timers/promises";

/** A person sees a page before pressing, and by then the browser has finished opening its tab. */
const GLANCE_MS = 500;
/** The rest of the site's notes follow the page's, and must not be in the way of the next run. */
const REST_MS = 3000;

/** In the worker. The overlay's shadow root is closed, so it is watched from the overlay's world. */
function timeNextPress() {
  const { executeScript } = chrome.scripting;
  const func = () => {
    const { attachShadow } = Element.prototype;
    globalThis.painted = new Promise((resolve) => {
      Element.prototype.attachShadow = function (options) {
        const root = attachShadow.call(this, options);
        const observer = new MutationObserver(() => {
          if (!root.querySelector(".pin:not([hidden])")) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
        });
        observer.observe(root, { subtree: true, childList: true, attributeFilter: ["hidden"] });
        return root;
      };
    });
  };
  chrome.scripting.executeScript = (script) => {
    chrome.scripting.executeScript = executeScript;
    void executeScript({ target: script.target, func });
    return executeScript(script);
  };
  chrome.action.onClicked.addListener(({ id }) => (globalThis.press = { id, at: Date.now() }));
}

export async function pinTime(browser, url) {
  const [worker, tab] = [await browser.worker(), await browser.open(url)];
  await pause(GLANCE_MS);
  await worker.evaluate(timeNextPress);
  await tab.press();
  // Looking for the pin at once would compete with drawing it.
  await pause(GLANCE_MS);
  await tab.find(".pin");
  const ms = await worker.evaluate(async () => {
    const { id: tabId, at } = globalThis.press;
    const script = { target: { tabId }, func: () => globalThis.painted };
    return (await chrome.scripting.executeScript(script))[0].result - at;
  });
  await pause(REST_MS);
  await tab.page.close();
  return ms;
}
