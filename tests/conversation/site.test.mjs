// One review covers every page of a site.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SHOP, startShop, startWorld, storedIn, until } from "../support/index.mjs";

const comments = ({ annotations }) => annotations.map(({ comment }) => comment);
const pathOf = ({ page }) => page.url().replace(/^http:..[^/]*/, "");
const redirect = (location) => (_request, response) => response.writeHead(302, { location }).end();

/** Drafts on `/`, `/about` and `/cart`, where the tab then is. */
async function startDrafts(t) {
  const shop = await startShop(t);
  const { browser, tab, url, pages } = shop;
  pages["/cart"] = SHOP.replace("</h1>", `</h1><input id="name">`);
  const agent = await shop.world.agent();
  for (const [path, notes] of Object.entries({
    "": { "#buy": "Home one", "#save": "Home two" },
    about: { "#terms": "About" },
    cart: { "#buy": "Cart" },
  })) {
    await tab.page.goto(url + path);
    await tab.ready();
    for (const [selector, words] of Object.entries(notes)) {
      await tab.page.locator(selector).scrollIntoViewIfNeeded();
      await tab.comment(selector, words);
    }
    await until(async () =>
      (await storedIn(browser, "drafts")).every(({ draft }) => draft.marks[0].crop),
    );
  }
  return { ...shop, agent };
}

/** Those notes, sent and answered: three fixes, one of which is dismissed, and a question. */
async function startReview(t) {
  const shop = await startDrafts(t);
  const { tab, agent } = shop;
  await tab.submit();
  const { annotations } = await agent.call("watch_annotations");
  const about = (words) => ({ annotationId: annotations.find((n) => n.comment === words).id });
  await agent.call("resolve", about("Home one"));
  await agent.call("reply", { ...about("Home two"), message: "Which?" });
  await agent.call("dismiss", { ...about("About"), reason: "By design" });
  await agent.call("resolve", about("Cart"));
  await tab.find(".pill", /3 to check, 1 question/);
  const at = async (path, place, words) => {
    await until(async () => {
      const text = await (await tab.panel()).evaluate(() => document.body.innerText);
      return pathOf(tab) === path && text.includes(place) && text.split("\n").includes(words);
    }, `${words} on ${path}`);
    await tab.typing();
  };
  const accept = async () => {
    const name = "Accept";
    await (await tab.panel()).getByRole("button", { name, exact: true, disabled: false }).waitFor();
    await tab.page.keyboard.press("Enter");
  };
  const accepted = async () =>
    comments(await agent.call("read_annotations", { status: "accepted" }));
  return { ...shop, at, accept, accepted };
}

test("Submit sends the drafts of every page in one batch, each with its own page", async (t) => {
  const { tab, url, agent } = await startDrafts(t);
  await tab.find("[role=toolbar] .count", /^4$/);
  const watching = agent.call("watch_annotations");
  await tab.page.keyboard.press("Control+Enter");
  await tab.find(".toast", /^Sent 4 notes$/);
  const { annotations } = await watching;
  assert.deepEqual(
    annotations.map((note) => [note.number, note.url, Boolean(note.cropPath)]),
    [
      [1, url, true],
      [2, url, true],
      [3, `${url}about`, true],
      [4, `${url}cart`, true],
    ],
  );
  const { screenshotPath } = annotations[3];
  assert.ok(screenshotPath);
  assert.equal(annotations.filter((note) => note.screenshotPath === screenshotPath).length, 1);
});

test("a draft whose page now redirects can be edited, deleted and sent", async (t) => {
  const { tab, pages, agent } = await startDrafts(t);
  pages["/sign-in"] = "<!doctype html><h1>Sign in</h1>";
  pages["/"] = pages["/about"] = redirect("/sign-in");
  await tab.page.keyboard.press("l");
  const panel = await tab.panel();
  await panel.getByRole("button", { name: /This site/ }).press("Enter");
  await panel.getByRole("button", { name: "Delete note 2" }).press("Enter");
  await tab.find(".toast", /Deleted note 2/);
  await panel.getByRole("button", { name: /About/ }).press("Enter");
  await tab.page.waitForURL(/sign-in/);
  await tab.typing();
  await (await tab.panel()).getByText("This note is on /about").waitFor();
  await tab.page.keyboard.type(" us");
  await tab.submit();
  assert.deepEqual(comments(await agent.call("watch_annotations")), [
    "Home one",
    "About us",
    "Cart",
  ]);
});

test("the review goes to each page, and a quick second Enter accepts nothing", async (t) => {
  const { browser, tab, at, accept, accepted } = await startReview(t);
  const { keyboard } = tab.page;
  await until(async () => (await browser.icon()).badge === "4?");
  await keyboard.press("Alt+r");
  await at("/cart", "4 of 4", "Cart");
  await accept();
  await keyboard.press("Enter");
  await at("/", "1 of 3", "Home one");
  await keyboard.press("ArrowLeft");
  await at("/about", "3 of 3", "About");
  await tab.find(".pin", /Note 3, dismissed/);
  assert.deepEqual(await accepted(), ["Cart"]);
  await accept();
  await at("/", "1 of 2", "Home one");
  await accept();
  await at("/", "1 of 1", "Which?");
  await until(async () => (await accepted()).join() === "Home one,About,Cart");
});

test("an accept can be undone on the page that the review goes on to", async (t) => {
  const { tab, at, accept, accepted } = await startReview(t);
  await tab.page.keyboard.press("Alt+r");
  await at("/cart", "4 of 4", "Cart");
  await accept();
  await at("/", "1 of 3", "Home one");
  await tab.click(".toast button", /Undo/);
  await at("/", "1 of 4", "Home one");
  assert.deepEqual(await accepted(), []);
});

test("a second Enter does not accept the next note of the same page", async (t) => {
  const { world, tab, send } = await startShop(t);
  const annotationId = (await send({ "#buy": "One", "#save": "Two" })).map(({ id }) => id);
  const agent = await world.agent();
  await agent.call("resolve", { annotationId });
  await tab.click(".pill button", /2 to check/);
  const panel = await tab.panel();
  const isSeen = () =>
    panel.getByRole("button", { name: "Accept", exact: true, disabled: false }).waitFor();
  await isSeen();
  // The second press comes as soon as the next note is drawn, however busy the machine is.
  await panel.evaluate(() => {
    const observer = new MutationObserver(() => {
      if (!document.body.innerText.includes("1 of 1")) return;
      observer.disconnect();
      const press = new KeyboardEvent("keydown", { key: "Enter" });
      document.querySelector("textarea").dispatchEvent(press);
    });
    observer.observe(document.body, { subtree: true, childList: true });
  });
  await tab.page.keyboard.press("Enter");
  await panel.getByText("1 of 1").waitFor();
  await isSeen();
  await tab.find(".pill button", /^1 to check/);
  assert.deepEqual(comments(await agent.call("read_annotations", { status: "accepted" })), ["One"]);
});

test("the review does not leave a form that has been filled in", async (t) => {
  const { tab, at, accept, accepted } = await startReview(t);
  await tab.page.click("#name");
  await tab.page.keyboard.type("Ada");
  await tab.page.keyboard.press("Alt+r");
  await at("/cart", "4 of 4", "Cart");
  await accept();
  await at("/cart", "1 of 3", "Home one");
  const panel = await tab.panel();
  await panel.getByText("would lose what you entered").waitFor();
  await accept();
  await at("/cart", "1 of 2", "Which?");
  assert.equal(await tab.page.inputValue("#name"), "Ada");
  await until(async () => (await accepted()).length === 2);

  await panel.getByRole("button", { name: "Go there anyway" }).press("Enter");
  await at("/", "1 of 2", "Which?");
});

test("the review does not leave a wizard's earlier step, until the address changes", async (t) => {
  const { tab, at, accept } = await startReview(t);
  await tab.page.click("#name");
  await tab.page.keyboard.type("Ada");
  await tab.page.evaluate(() => document.querySelector("#name").remove());
  await tab.page.keyboard.press("Alt+r");
  await at("/cart", "4 of 4", "Cart");
  await accept();
  await at("/cart", "1 of 3", "Home one");
  await (await tab.panel()).getByText("would lose what you entered").waitFor();

  await tab.page.evaluate(() => history.pushState(null, "", "/cart?done"));
  await accept();
  await at("/", "1 of 2", "Which?");
});

test("the review does not load an address whose secret was masked", async (t) => {
  const { world, tab, url, send } = await startShop(t);
  await tab.page.goto(`${url}about?token=3f9c2a71b0de44aa`);
  const [{ id }] = await send({ "#buy": "Behind a token" });
  await (await world.agent()).call("resolve", { annotationId: id });
  await tab.page.goto(url);
  await tab.click(".pill button", /1 to check/);
  await (await tab.panel()).getByText("Part of that address is not kept").waitFor();
  assert.equal(pathOf(tab), "/");
});

test("after an error page or a restart the icon counts the notes, and a press shows them", async (t) => {
  const { world, browser, tab, url, pages, send } = await startShop(t);
  await send({ "#buy": "Sent" });
  await tab.press();
  await tab.comment("#save", "Draft");
  const waits = (one) =>
    until(async () => {
      const { badge, title } = await one.icon();
      return badge === "2" && /1 open, 1 not sent\nPress/.test(title);
    }, "the icon to count the notes");
  const showsBoth = async (one) => {
    await one.find(".pin", /Note 1, se/);
    await one.find(".pin", /Note 2, draft/);
  };

  pages["/"] = (request) => request.socket.destroy();
  await assert.rejects(tab.page.reload());
  await until(() => tab.page.url().startsWith("chrome-error:"));
  pages["/"] = SHOP;
  await until(() => tab.page.goto(url));
  await waits(browser);
  await tab.press();
  await showsBoth(tab);

  await browser.close();
  const restarted = await world.browser({ install: false });
  await waits(restarted);
  await showsBoth(await restarted.annotate(url));
});

const LISTING = (request, response) => {
  const query = new URL(request.url, "http://shop").searchParams;
  const first = 10 * query.get("page");
  const rows = [1, 2, 3].map((n) => `<li id="row${n}">Order ${first + n} of ${first}</li>`);
  const main =
    query.get("view") === "billing"
      ? `<h1 id="title">Billing</h1><p>Your card</p><button id="save">Save</button>`
      : `<h1 id="title">${LISTING.title}</h1><p>All of them</p><button id="save">Save</button>
         <ul>${rows.join("")}</ul>`;
  response.writeHead(200, { "content-type": "text/html" });
  response.end(
    `<!doctype html><style>*{margin:20px}</style><nav><b id="logo">Shop</b></nav>${main}`,
  );
};

test("a changed query keeps the pins whose elements are there, and views stay apart", async (t) => {
  LISTING.title = "Orders";
  const world = await startWorld(t);
  const url = `${await world.serve(LISTING)}/`;
  const [agent, tab] = [await world.agent(), await (await world.browser()).annotate(url)];
  for (const selector of ["#logo", "#title", "#save"]) await tab.comment(selector, selector);
  await tab.submit();
  const [logo, title, save] = (await agent.call("watch_annotations")).annotations;
  const verdictOn = async ({ id }, more) =>
    (await agent.call("verify", { annotationId: id, ...more })).verdict;
  const pinsAt = async (address, numbers) => {
    await tab.page.goto(url + address);
    await until(async () => (await tab.all(".pin")).map(({ text }) => text).join() === numbers);
  };

  await pinsAt("?view=billing", "1");
  assert.equal(await verdictOn(logo), "unchanged");
  // These two are checked in a copy of their own view.
  assert.equal(await verdictOn(title), "unchanged");
  assert.equal(await verdictOn(save), "unchanged");
  assert.equal((await tab.all(".pin")).length, 1);
  await pinsAt("?page=2", "1,2,3");
  await pinsAt("?utm=1#not-drawn-yet", "1,2,3");

  LISTING.title = "Purchases";
  assert.equal(await verdictOn(title, { reload: true }), "changed");
  await tab.find(".pin", /Note 2/);
  await agent.call("resolve", { annotationId: logo.id });
  assert.ok(JSON.parse((await world.run(["show", logo.id, "--json"])).stdout).proof);
});

test("another record under the same heading is neither pinned nor taken for a fix", async (t) => {
  const world = await startWorld(t);
  const headers = { "content-type": "text/html" };
  const origin = await world.serve((request, response) => {
    const total = request.url.endsWith("id=1") ? "$10.00" : "$99.00";
    response.writeHead(200, headers);
    response.end(`<!doctype html><h1 id="title">Invoice</h1><p>Total</p><p id="sum">${total}</p>`);
  });
  const agent = await world.agent();
  const tab = await (await world.browser()).annotate(`${origin}/invoice?id=1`);
  for (const selector of ["#title", "#sum"]) await tab.comment(selector, selector);
  await tab.submit();
  const [, sum] = (await agent.call("watch_annotations")).annotations;
  await tab.page.goto(`${origin}/invoice?id=2`);
  await tab.find(".pin");
  const verdict = async () => (await agent.call("verify", { annotationId: sum.id })).verdict;
  assert.equal(await verdict(), "unchanged", "its own record is checked in a copy");
  headers["x-frame-options"] = "DENY";
  assert.equal(await verdict(), "notShown");
  assert.deepEqual(
    (await tab.all(".pin")).map(({ text }) => text),
    ["1"],
  );
});
