// Filters and pages the findings that are already in the page. It never writes markup.
//
// What the reader has chosen is kept after the address's `#`, as in `#severity=high&open=ID`, so it
// survives a reload and Back. A bare `#ID` is a link to one finding. The query is left alone, since
// the servers that keep CI artifacts sign it.
"use strict";

const PAGE_SIZE = 200;
/** The parts of a row that a search reads, beside its `data-terms`. */
const SEARCHED = ".name, .place, .location, .repository, .excerpt";
const FINGERPRINT = /^[0-9a-f]{16}(-\d+)?$/;

// Set while the head is parsed, so that a long list is never laid out whole.
document.documentElement.classList.add("scripted");

/** The list of findings, and its filters. */
class FindingList {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.controls = [...form.querySelectorAll("input, select")];
    this.rows = [...document.querySelectorAll(".finding")];
    /** @type {Map<HTMLElement, string>} Each row's searched text, read at the first search. */
    this.texts = new Map();
    /** @type {HTMLElement[]} */
    this.shown = [];
    this.limit = PAGE_SIZE;
    /** Whether the last change was a keystroke in the search box. */
    this.isTyping = false;

    form.addEventListener("input", (event) => this.filter(event.target));
    form.addEventListener("submit", (event) => event.preventDefault());
    document.getElementById("more").addEventListener("click", () => this.showMore());
    window.addEventListener("beforeprint", () => this.show(this.rows.length));
    const section = document.getElementById("findings");
    // A toggle does not bubble, so it is caught on its way down.
    section.addEventListener("toggle", () => this.saveOpenRows(), true);
    section.addEventListener("focusin", ({ target }) => {
      if (target.closest(".finding") && target.matches(":focus-visible")) this.uncover(target);
    });
  }

  /** @param {HTMLElement} row @returns {string} */
  textOf(row) {
    if (!this.texts.has(row)) {
      const parts = [...row.querySelectorAll(SEARCHED)].map((part) => part.textContent);
      this.texts.set(row, [row.dataset.terms, ...parts].join(" ").toLowerCase());
    }
    return this.texts.get(row);
  }

  /** @returns {HTMLElement[]} The rows that pass every filter. */
  matching() {
    const words = this.form.elements.words.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = [...this.form.querySelectorAll("select")].filter((select) => select.value);
    return this.rows.filter(
      (row) =>
        chosen.every(({ name, value }) => row.dataset[name] === value) &&
        words.every((word) => this.textOf(row).includes(word)),
    );
  }

  /** @param {number} limit How many of the matching rows to show. */
  show(limit) {
    const matches = this.matching();
    for (const row of this.shown) row.classList.remove("shown");
    this.limit = limit;
    this.shown = matches.slice(0, limit);
    for (const row of this.shown) row.classList.add("shown");

    const more = document.getElementById("more");
    more.hidden = this.shown.length === matches.length;
    more.textContent = `Show more (${matches.length - this.shown.length} left)`;
    document.getElementById("nothing").hidden = matches.length > 0;
    document.getElementById("count").value = `${matches.length} of ${this.rows.length}`;
  }

  showMore() {
    this.show(this.limit * 2);
    history.replaceState(VISITED, "", this.address());
  }

  /** @param {HTMLElement} control The control that has changed. */
  filter(control) {
    answerLink(null);
    this.show(PAGE_SIZE);
    // Back undoes a whole search, not one letter of it.
    const isKeystroke = control.name === "words";
    if (isKeystroke && this.isTyping) history.replaceState(VISITED, "", this.address());
    else history.pushState(VISITED, "", this.address());
    this.isTyping = isKeystroke;
  }

  /** @returns {string[]} */
  openIds() {
    return this.shown.filter((row) => row.open).map((row) => row.id);
  }

  saveOpenRows() {
    // Restoring an address toggles rows too, and that must not rewrite a link.
    if (this.openIds().join() !== this.savedOpenIds) history.replaceState(VISITED, "", this.address());
  }

  /** @returns {string} The fragment that brings the list back as it is now. */
  address() {
    const state = new URLSearchParams();
    for (const { name, value } of this.controls) if (value) state.set(name, value);
    if (this.limit > PAGE_SIZE) state.set("shown", this.limit);
    const open = this.openIds();
    for (const id of open) state.append("open", id);
    this.savedOpenIds = open.join();
    return `#${state}`;
  }

  /** @param {URLSearchParams} state What `address` wrote. */
  restore(state) {
    for (const control of this.controls) {
      control.value = state.get(control.name) ?? "";
      // The address may come from another scan's report, with a choice that this one lacks.
      if (control.selectedIndex < 0) control.value = "";
    }
    const open = new Set(state.getAll("open"));
    for (const row of this.rows) row.open = open.has(row.id);
    const lastOpen = this.matching().findLastIndex((row) => row.open);
    this.show(Math.max(PAGE_SIZE, Number(state.get("shown")) || 0, lastOpen + 1));
    this.savedOpenIds = this.openIds().join();
    this.isTyping = false;
  }

  /** Scrolls `element` out from under the sticky filters, however many lines they take. */
  uncover(element) {
    const covered = this.form.getBoundingClientRect().bottom - element.getBoundingClientRect().top;
    if (covered > 0) window.scrollBy(0, -Math.ceil(covered));
  }
}

/** The state of a history entry that has been seen before, and whose scroll position is kept. */
const VISITED = { visited: true };

/**
 * Finds what a link names.
 * @param {string} id
 * @returns {{row?: HTMLElement, answer?: string}} The row to show, and what to say about it.
 */
function lookUp(id) {
  const rows = [...document.querySelectorAll(".finding, .dismissal")];
  const row = rows.find((row) => row.id === id || row.dataset.also?.split(" ").includes(id));
  if (row) return { row, answer: row.matches(".dismissal") ? "dismissed" : undefined };
  if (!FINGERPRINT.test(id)) return {};

  const fixed = document.getElementById("link-fixed")?.dataset.fingerprints.split(" ");
  if (fixed?.includes(id)) return { answer: "fixed" };
  // The part before the hyphen comes from the code, and the rest from its place.
  const identity = id.split("-")[0];
  const moved = rows.find((row) => row.id.split("-")[0] === identity);
  return moved ? { row: moved, answer: "moved" } : { answer: "missing" };
}

/**
 * Shows one of the page's answers to a link, or none.
 * @param {string | null | undefined} name
 * @param {HTMLElement} [row] The row that it stands above; with none, it stands at the top.
 * @returns {HTMLElement | undefined} What holds the answer, if one is shown.
 */
function answerLink(name, row) {
  const answers = document.getElementById("link-answers");
  if (!answers) return undefined;
  for (const answer of answers.children) answer.hidden = answer.id !== `link-${name}`;
  if (!name) return undefined;
  (row ?? document.getElementById("totals")).before(answers);
  return answers;
}

/** @param {FindingList | null} list Brings the page into the state that its address names. */
function followAddress(list) {
  const fragment = location.hash.slice(1);
  const isLink = !fragment.includes("=");
  const { row, answer } = isLink ? lookUp(fragment.toLowerCase()) : {};
  list?.restore(new URLSearchParams(row ? { open: row.id } : fragment));
  if (row?.matches(".dismissal")) document.getElementById("dismissed").open = true;
  const answers = answerLink(answer, row);

  // After a reload or Back, the browser itself returns to where the reader was.
  if (history.state?.visited) return;
  history.replaceState(VISITED, "");
  const firstOpen = list?.shown.find((shown) => shown.open);
  const target = answers ?? firstOpen ?? (isLink ? null : document.getElementById("findings"));
  if (!target) return;
  target.scrollIntoView();
  if (target.closest(".group")) list.uncover(target);
}

document.addEventListener("DOMContentLoaded", () => {
  const form = document.getElementById("filters");
  const list = form && new FindingList(form);
  window.addEventListener("hashchange", () => followAddress(list));
  document.addEventListener("click", ({ target }) => {
    // A link to the present address changes nothing, but must still lead to its findings.
    if (target.closest("a")?.href !== location.href) return;
    history.replaceState(null, "");
    followAddress(list);
  });
  followAddress(list);
});
