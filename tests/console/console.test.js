// The console in Chromium. The tests share one server, and run in order.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";
import { chromium } from "playwright-core";

import { Installation } from "./installation.js";

const MARKUP = `"><img src=x onerror=document.title='ran'>`;
const HOSTILE_FILE = `web/${MARKUP}.py`;
const PASSWORD = randomBytes(18).toString("hex");
const LEAK = `DATABASE_URL=postgres://app:${PASSWORD}@db.internal/app\n`;

/** A request value that passes two lines on its way into a query. */
const injection = (table) => `from flask import Flask, request
import sqlite3

app = Flask(__name__)

@app.route("/${table}")
def show():
    wanted = request.args["id"]  # ${MARKUP}
    return sqlite3.connect("db").execute("SELECT * FROM ${table} WHERE id = " + wanted)
`;

/** What only the people team may learn. */
const OF_PEOPLE = /salaries|people-team|people\/hr|hr-only|Checked by HR/;

const site = new Installation();
const sessions = new Map();
let browser;
/** Breaches of the content policy, errors of scripts, and requests to other hosts. */
const faults = [];

const key = (name) => `${site.forge.host}/${name}`;
const address = (path, query = {}) => `${site.url}${path}?${new URLSearchParams(query)}`;
const rows = (page) => page.locator(".listed");
const main = (page) => page.locator("main").innerText();

async function newPage(storageState) {
  const context = await browser.newContext({ storageState });
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  const isOurs = () => page.url().startsWith(site.url);
  await context.route(/^https?:\/\/(?!localhost:|127\.0\.0\.1:)/, (route) => {
    if (isOurs()) faults.push(route.request().url());
    return route.abort();
  });
  page.on("pageerror", (error) => isOurs() && faults.push(error.message));
  page.on("console", (line) => /Content Security/.test(line.text()) && isOurs() && faults.push(line.text()));
  return page;
}

/** A page of `account`, which goes through the provider only the first time. */
async function signIn(account, start = site.url) {
  if (!sessions.has(account)) {
    sessions.set(account, await (await signInAtProvider(account)).context().storageState());
  }
  const page = await newPage(sessions.get(account));
  await page.goto(start);
  return page;
}

async function signInAtProvider(account, start = site.url) {
  const page = await newPage();
  await page.goto(start);
  await page.getByRole("link", { name: "Sign in with your organisation" }).click();
  await page.locator("[name=login]").fill(account);
  await page.locator("[name=password]").fill("any");
  await page.getByRole("button", { name: "Sign-in" }).click();
  await page.getByRole("button", { name: "Continue" }).click();
  await page.waitForURL((url) => url.origin === site.url);
  return page;
}

async function signInWithToken(token) {
  const page = await newPage();
  await page.goto(site.url);
  await page.locator("[name=token]").fill(token);
  await click(page, page.getByRole("button", { name: "Sign in with the token" }));
  return page;
}

/** Clicks, and waits for the page that follows. */
async function click(page, control) {
  const loaded = page.waitForEvent("load");
  await control.click();
  await loaded;
}

/** Sends a form as a page of the console would, but for what `form` and `headers` change. */
async function send(page, path, form, headers = {}) {
  await page.goto(site.url);
  const form_token = await page.locator("[name=form_token]").first().inputValue();
  return page.request.post(site.url + path, { form: { form_token, ...form }, headers, maxRedirects: 0 });
}

async function listed(...flags) {
  const answer = await site.ask(["findings", "--output", "json", ...flags]);
  assert.equal(answer.code, 0, answer.stderr);
  return JSON.parse(answer.stdout).findings;
}

async function findingIn(name, path) {
  const findings = await listed("--repository", name, "--state", "all");
  return findings.find((finding) => finding.location.path === path);
}

const pageOf = (name, finding) => address("/finding", { key: key(name), number: finding.number });

before(async () => {
  await site.start();
  site.forge.push("pay/api", {
    ".github/CODEOWNERS": "* @acme/pay\n/web/ @acme/front\n",
    "orders.py": injection("orders"),
    [HOSTILE_FILE]: injection("pages"),
    ".env": LEAK,
    "requirements.txt": "shop-mail==1.0\nshop-tax==3.1\n",
  });
  site.forge.push("pay/ledger", { "deploy/.env": LEAK, "requirements.txt": "shop-mail==2.0\n" });
  site.forge.push("people/hr", {
    CODEOWNERS: "* @acme/people-team\n",
    "salaries.py": injection("salaries"),
    "salaries/.env": LEAK,
    "requirements.txt": "shop-mail==1.0\nhr-only==1.0\n",
  });
  const sweep = await site.sweep(["pay/api", "pay/ledger", "pay/gone", "people/hr", "people/hr-gone"]);
  assert.match(sweep.stdout, /pay\/gone/, sweep.stderr);
  browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
  });
});

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});

after(async () => {
  await browser?.close();
  await site.stop();
});

test("a link leads through the provider to its page, and signing out ends the session", async () => {
  const wanted = address("/findings", { owner: "front" });
  const page = await signInAtProvider("admin", wanted);
  assert.equal(page.url(), wanted);
  assert.match(await page.locator("header").innerText(), /admin@example\.com/);

  const [cookie] = await page.context().cookies(site.url);
  assert.deepEqual([cookie.httpOnly, cookie.sameSite], [true, "Lax"]);
  await click(page, page.getByRole("button", { name: "Sign out" }));
  await page.context().addCookies([cookie]);
  await page.goto(wanted);
  assert.match(page.url(), /\/sign-in\?/);
});

test("nobody gets in without a role, a token or a sign-in that began in their browser", async () => {
  const outsider = await signInAtProvider("outsider");
  assert.match(await main(outsider), /in no group that has a role/);
  await outsider.goto(site.url);
  assert.match(outsider.url(), /\/sign-in/);

  const guesser = await signInWithToken("wrong");
  assert.match(await main(guesser), /no such token/);
  await guesser.request.get(`${site.url}/sign-in/start`, { maxRedirects: 0 });
  const forged = await guesser.goto(address("/sign-in/callback", { code: "any", state: "any" }));
  assert.equal(forged.status(), 401);
});

test("the overview names what is new, overdue, worst and unscanned", async () => {
  const page = await signIn("admin");
  const text = await main(page);
  for (const part of ["pay/api", "@acme/people-team", "5 repositories", "2 of them not scanned in full"]) {
    assert.ok(text.includes(part), `${part} in ${text}`);
  }
  assert.match(await page.locator("#incomplete").innerText(), /pay\/gone\s+The scan failed: /);

  const open = await listed();
  const overdue = open.filter((finding) => finding.overdue).length;
  assert.ok(overdue > 0);
  assert.match(await page.getByRole("link", { name: /new in 7 days/ }).innerText(), new RegExp(`^${open.length}\\s`));
  const high = open.filter((finding) => finding.severity === "high").length;
  for (const [count, tile] of [[overdue, "overdue"], [high, "open high"]]) {
    await page.goto(site.url);
    await click(page, page.getByRole("link", { name: `${count} ${tile}` }));
    assert.equal(await rows(page).count(), count);
  }
});

test("filters are in the address, and survive a reload and Back", async () => {
  const page = await signIn("admin", address("/findings"));
  await page.getByLabel("Owner").fill("@acme/pay");
  await page.getByLabel("Rule").fill("*sql*");
  await click(page, page.getByRole("button", { name: "Filter" }));
  assert.match(page.url(), /owner=%40acme%2Fpay/);
  await page.reload();
  await click(page, rows(page).locator("a.title"));
  await page.goBack();
  assert.equal(await page.getByLabel("Owner").inputValue(), "@acme/pay");
  assert.match(await rows(page).innerText(), /orders\.py/);
});

test("a finding shows each step's code as text, its history and its forge", async () => {
  const finding = await findingIn("pay/api", HOSTILE_FILE);
  const page = await signIn("pay-viewer", pageOf("pay/api", finding));
  const steps = await page.locator(".flow > li pre").allInnerTexts();
  assert.equal(steps.length, finding.flow.length);
  assert.ok(steps[0].includes(MARKUP) && steps.at(-1).includes("SELECT * FROM pages"));
  assert.match(await main(page), /@acme\/front[\s\S]*First seen in a scan/);
  const link = await page.locator(".flow a").first().getAttribute("href");
  assert.match(link, new RegExp(`^${site.forge.url}/pay/api/blob/[0-9a-f]{40}/web/.*#L8$`));
  assert.equal(await page.locator("main img").count(), 0);
  assert.equal(await page.getByRole("button", { name: "Dismiss" }).count(), 0);
});

test("a secret leads to its other places, and a package and an advisory to their users", async () => {
  const page = await signIn("admin", pageOf("pay/api", await findingIn("pay/api", ".env")));
  assert.match(await main(page), /same secret\s+pay\/ledger · deploy\/\.env:1[\s\S]*people\/hr/);
  assert.ok(!(await page.content()).includes(PASSWORD));

  await page.goto(address("/packages", { package: "Shop_Mail" }));
  assert.deepEqual(await page.locator("[data-label=Version]").allInnerTexts(), ["1.0", "2.0", "1.0"]);
  await click(page, rows(page).locator("a.title").first());
  await click(page, page.getByRole("link", { name: "EXAMPLE-7" }));
  assert.match(await main(page), /Mail headers can be forged/);
  assert.equal(await rows(page).count(), 2);
});

test("a dismissal is audited, holds in a later scan, and can be withdrawn", async () => {
  const page = await signIn("pay-triager", address("/findings", { rule: "*sql*" }));
  await page.getByLabel("Select this page").check();
  await page.getByLabel("Reason").fill(`Unused ${MARKUP}`);
  await page.getByLabel("Until").fill("2999-01-01");
  await click(page, page.getByRole("button", { name: "Dismiss" }));
  assert.match(await main(page), /2 findings dismissed/);
  assert.equal(await rows(page).count(), 0);

  site.forge.push("pay/api", { "orders.py": `# Moved down\n${injection("orders")}` });
  const url = `${site.forge.url}/pay/api`;
  const gate = ["security-scan", "--offline", "--source-url", url, "--checks", "flows", "--fail-on", "medium"];
  assert.equal((await site.ask(gate)).code, 0);
  const dismissed = await findingIn("pay/api", "orders.py");
  assert.deepEqual([dismissed.state, dismissed.dismissal.author], ["dismissed", "pay-triager@example.com"]);

  await page.goto(pageOf("pay/api", dismissed));
  assert.ok((await main(page)).includes(`Unused ${MARKUP}`));
  await click(page, page.getByRole("button", { name: "Reopen" }));
  assert.equal((await site.ask(gate)).code, 3);
  await page.goto(address("/audit"));
  assert.deepEqual(await page.locator("[data-label=What]").allInnerTexts(), ["Reopened", "Dismissed", "Dismissed"]);
  assert.equal(await page.locator("main img").count(), 0);
});

test("a scan and a sweep are started here, and their pages follow them", async () => {
  const page = await signIn("admin");
  site.forge.push("pay/api", { "orders.py": "print('safe')\n" });
  for (const [names, ending] of [[["pay/api"], "succeeded"], [["pay/ledger", "pay/gone"], "2 of 2 done, 1 failed"]]) {
    let release;
    site.forge.gate = new Promise((resolve) => (release = resolve));
    await page.goto(address("/scan"));
    await page.locator("[name=what]").fill(names.map((name) => `${site.forge.url}/${name}`).join("\n"));
    await page.getByLabel("Use only the advisories").check();
    await click(page, page.getByRole("button", { name: "Start" }));
    await page.locator("progress").waitFor();
    release();
    await page.locator("[data-live=false]").waitFor();
    assert.ok((await main(page)).includes(ending), await main(page));
  }
  const fixed = await findingIn("pay/api", "orders.py");
  await page.goto(pageOf("pay/api", fixed));
  assert.match(await main(page), /no longer found it/);

  await page.goto(address("/run", { id: fixed.history.at(-1).run_id }));
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "findings.json" }).click();
  const report = JSON.parse(readFileSync(await (await download).path(), "utf8"));
  assert.equal(report.dismissed[0].by, "server");
});

test("a form counts only with its session's token, and from the console's own pages", async () => {
  const [page, other] = [await signIn("admin"), await signIn("pay-triager")];
  const { number } = await findingIn("pay/ledger", "deploy/.env");
  const form = { finding: `${number} ${key("pay/ledger")}`, reason: "Forged" };
  const othersToken = await other.locator("[name=form_token]").first().inputValue();
  for (const [change, headers] of [
    [{ form_token: "" }, {}],
    [{ form_token: othersToken }, {}],
    [{}, { origin: "https://other.example" }],
    [{}, { "sec-fetch-site": "same-site" }],
  ]) {
    assert.equal((await send(page, "/dismiss", { ...form, ...change }, headers)).status(), 403);
  }
  assert.equal((await page.request.get(address("/dismiss", form))).status(), 405);
  assert.equal((await findingIn("pay/ledger", "deploy/.env")).state, "open");

  const accepted = await send(page, "/dismiss", { ...form, back: "//other.example/" });
  assert.equal(accepted.headers().location, "/?done=dismissed-1");
});

test("the content policy stops a script that did get into a page", async () => {
  const page = await signIn("admin");
  const response = await page.goto(site.url);
  assert.match(response.headers()["content-security-policy"], /^default-src 'none';.*frame-ancestors 'none'/);
  const blocked = page.waitForEvent("console", (line) => /Content Security/.test(line.text()));
  await page.evaluate((markup) => document.body.insertAdjacentHTML("beforeend", markup), MARKUP);
  await blocked;
  assert.notEqual(await page.title(), "ran");
  faults.length = 0;
});

/** Every page, as it is asked for about the repository `name`. */
async function pagesAbout(name, path) {
  const finding = await findingIn(name, path);
  const sweeps = (await site.ask(["sweep", "--list"])).stdout.match(/sweep-\S+/g);
  const own = { key: key(name) };
  return {
    "/": [{}],
    "/findings": [
      { state: "all" },
      { state: "all", ...own },
      { repository: name },
      { repository: "*" },
      { owner: finding.owners[0] },
      { rule: "*" },
      { secret: (await findingIn("pay/api", ".env")).fingerprint },
      { after: `1.4.0.${own.key}` },
      { overdue: "1" },
    ],
    "/finding": [{ ...own, number: finding.number }, { key: key("pay/api"), number: (await findingIn("pay/api", ".env")).number }],
    "/repositories": [{}, { view: "incomplete" }, { view: "stale" }, { repository: "*" }],
    "/repository": [own],
    "/packages": [{}, own, { package: "shop-mail" }, { package: "*" }],
    "/advisory": [{ advisory: "cve-0000-0007", state: "all" }, { advisory: "EXAMPLE-7", ...own }],
    "/runs": [{}, own],
    "/run": [{ id: finding.run_id }],
    "/run/report": [{ id: finding.run_id, file: "findings.json" }, { id: finding.run_id, file: "result.md" }],
    "/sweeps": [{}],
    "/sweep": sweeps.map((id) => ({ id })),
    "/scan": [{}],
    "/audit": [{}, own],
  };
}

test("one team is refused another's findings by every route", async () => {
  const admin = await signIn("admin");
  const [finding, other] = [await findingIn("people/hr", "salaries.py"), await findingIn("people/hr", "requirements.txt")];
  const [open, dismissed] = [finding, other].map(({ number }) => `${number} ${key("people/hr")}`);
  assert.equal((await send(admin, "/dismiss", { finding: dismissed, reason: "Checked by HR" })).status(), 303);
  const pages = await pagesAbout("people/hr", "salaries.py");
  const forms = {
    "/dismiss": { finding: open, reason: "Not theirs" },
    "/reopen": { finding: dismissed },
    "/forget": { key: key("people/hr") },
    "/run/cancel": { id: finding.run_id },
    "/sweep/cancel": pages["/sweep"][0],
    "/scan": { what: `${site.forge.url}/pay/../people/hr`, check: "secrets", offline: "1" },
  };

  // A route that is added to the console must be added here.
  const router = readFileSync(new URL("../../services/console/src/lib.rs", import.meta.url), "utf8");
  const routes = [...router.matchAll(/\.route\("([^"]+)"/g)].map(([, path]) => path);
  const guarded = routes.filter((path) => !/^\/(sign-|assets)/.test(path));
  assert.deepEqual(new Set(guarded), new Set([...Object.keys(pages), ...Object.keys(forms)]));

  const team = [await signIn("pay-viewer"), await signIn("pay-triager"), await signInWithToken(site.tokens.pay)];
  const stranger = await newPage();
  for (const [path, queries] of Object.entries(pages)) {
    let seenByAdmin = "";
    for (const query of queries) {
      const url = address(path, query);
      const inFull = await admin.request.get(url);
      assert.equal(inFull.status(), 200, url);
      seenByAdmin += await inFull.text();
      assert.equal((await stranger.request.get(url, { maxRedirects: 0 })).status(), 303, url);
      for (const member of team) {
        const answer = await member.request.get(url);
        assert.ok([200, 403, 404].includes(answer.status()), url);
        // A page may repeat what its address asked for.
        let text = await answer.text();
        for (const asked of [key("people/hr"), "people/hr", finding.owners[0]]) {
          if (Object.values(query).some((value) => `${value}`.includes(asked))) {
            text = text.replaceAll(asked, "").replaceAll(encodeURIComponent(asked), "");
          }
        }
        assert.doesNotMatch(text, OF_PEOPLE, url);
      }
    }
    if (!["/sweeps", "/scan"].includes(path)) assert.match(seenByAdmin, OF_PEOPLE, path);
  }
  for (const member of team) {
    for (const [path, form] of Object.entries(forms)) {
      assert.ok([403, 404].includes((await send(member, path, form)).status()), path);
    }
    await member.goto(site.url);
    assert.match(await main(member), /3 repositories/);
  }
  const states = [await findingIn("people/hr", "salaries.py"), await findingIn("people/hr", "requirements.txt")];
  assert.deepEqual(states.map(({ state }) => state), ["open", "dismissed"]);

  // The same token, over gRPC.
  for (const command of [
    ["findings", "--state", "all", "--package", "*"],
    ["findings", "--state", "all"],
    ["runs"],
    ["report", finding.run_id],
    ["sweep", "--follow", pages["/sweep"].at(-1).id, "--output-dir", "out"],
  ]) {
    assert.match((await site.ask(command)).stdout, OF_PEOPLE, command.join(" "));
    assert.doesNotMatch((await site.ask(command, site.tokens.pay)).stdout, OF_PEOPLE, command.join(" "));
  }
});

test("a viewer cannot dismiss even their own team's finding, nor a triager start a scan", async () => {
  const { number } = await findingIn("pay/api", ".env");
  const dismissal = { finding: `${number} ${key("pay/api")}`, reason: "Mine" };
  assert.equal((await send(await signIn("pay-viewer"), "/dismiss", dismissal)).status(), 403);
  const scan = { what: `${site.forge.url}/pay/api`, check: "secrets", offline: "1" };
  assert.equal((await send(await signIn("pay-triager"), "/scan", scan)).status(), 403);
});

test("no page is wider than a phone", async () => {
  const page = await signIn("admin");
  await page.setViewportSize({ width: 390, height: 800 });
  const { "/run/report": _, ...pages } = await pagesAbout("pay/api", HOSTILE_FILE);
  for (const [path, [query]] of Object.entries(pages)) {
    await page.goto(address(path, query));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, path);
  }
});

test("an administrator can forget a repository", async () => {
  const page = await signIn("admin", address("/repository", { key: key("pay/gone") }));
  await page.getByText("Forget this repository").click();
  await click(page, page.getByRole("button", { name: "Delete its record" }));
  assert.doesNotMatch(await main(page), /pay\/gone/);
  await page.goto(site.url);
  assert.match(await main(page), /4 repositories/);
});
