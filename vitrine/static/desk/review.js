// Tag review. A decision shows at once and is saved behind the scenes; if saving fails, its cards open again.

import { boxesOf, countSelected, selectAll } from "./forms.js";
import { allSent, post } from "./posting.js";

const VERDICT_KEYS = { a: "accept", r: "reject" };
const boxOf = (card) => card.querySelector("input");
const cardOf = (element) => element.closest(".suggestion");

class Review {
  constructor(form) {
    this.form = form;
    this.cards = [...form.querySelectorAll(".suggestion")];
    this.status = form.querySelector("[data-status]");
    this.undoButton = form.querySelector("[data-undo]");
    this.canUndoEarlier = this.undoButton?.disabled === false;
    this.more = form.querySelector("[data-more]");
    this.dialog = form.querySelector("dialog");
    this.history = [];

    form.addEventListener("submit", (event) => this.onSubmit(event));
    form.addEventListener("keydown", (event) => this.onKey(event));
    form.addEventListener("click", (event) => this.onClick(event));
    for (const type of ["focusin", "mouseover"]) form.addEventListener(type, (event) => this.point(cardOf(event.target)));
    if ("focusFirst" in form.dataset && this.cards.length) boxOf(this.cards[0]).focus({ preventScroll: true });
  }

  get open() {
    return boxesOf(this.form).map(cardOf);
  }

  get selected() {
    return this.open.filter((card) => boxOf(card).checked);
  }

  onSubmit(event) {
    const button = event.submitter;
    // With nothing decided on this page, the form itself undoes the last decision of an earlier one.
    if (button === this.undoButton && !this.history.length) return;
    event.preventDefault();
    if (button === this.undoButton) this.undo(this.history.at(-1));
    else this.decide(button.value ? [cardOf(button)] : this.selected, button.name);
  }

  onClick(event) {
    if ("undoOne" in event.target.dataset) this.undo([cardOf(event.target)]);
    if (this.dialog?.contains(event.target)) this.dialog.close();
    if (event.target === this.more) {
      event.preventDefault();
      allSent().then(() => location.assign(this.more.href));
    }
  }

  onKey(event) {
    const key = event.key.toLowerCase();
    const zoomed = this.dialog?.open;
    if (zoomed && (key === "z" || key in VERDICT_KEYS)) this.dialog.close();
    const card = cardOf(document.activeElement);
    if (event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (key === "a") selectAll(this.form, true);
      else if (key === "z") this.undoLast();
      else return;
    } else if (key in VERDICT_KEYS) {
      if (!event.repeat) this.decide(this.selected.length && !zoomed ? this.selected : [card], VERDICT_KEYS[key]);
    } else if (key === "u") this.undoLast();
    else if (key === "z" && card && this.dialog && !zoomed) this.zoom(card);
    else if (key.startsWith("arrow") && card) this.focus(this.neighbour(card, key) ?? card);
    // Enter on a checkbox would press the form's first button.
    else if (!(key === "enter" && event.target.type === "checkbox")) return;
    event.preventDefault();
  }

  neighbour(card, key) {
    const place = this.cards.indexOf(card);
    const forwards = key === "arrowdown" || key === (document.dir === "rtl" ? "arrowleft" : "arrowright");
    const ahead = forwards ? this.cards.slice(place + 1) : this.cards.slice(0, place).reverse();
    const open = ahead.filter((each) => !each.dataset.verdict);
    if (key === "arrowleft" || key === "arrowright") return open[0];
    const otherRows = open.filter((each) => each.offsetTop !== card.offsetTop);
    const row = otherRows.filter((each) => each.offsetTop === otherRows[0].offsetTop);
    const distance = (each) => Math.abs(each.offsetLeft - card.offsetLeft);
    return row.sort((a, b) => distance(a) - distance(b))[0];
  }

  focus(card) {
    boxOf(card).focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }

  // Draws a row's supporting region on the large picture of its work.
  point(card) {
    const large = card?.closest("[data-work]")?.querySelector(".main-picture .picture");
    const outline = card?.querySelector(".match");
    large?.querySelector(".match")?.remove();
    if (outline) large?.append(outline.cloneNode(true));
  }

  zoom(card) {
    const picture = card.querySelector(".picture").cloneNode(true);
    picture.querySelector("img")?.setAttribute("src", card.dataset.large);
    this.dialog.firstElementChild.replaceChildren(picture);
    this.dialog.showModal();
  }

  decide(chosen, verdict) {
    const cards = chosen.filter((card) => card && !card.dataset.verdict);
    if (!cards.length) return;
    this.history.push(cards);
    this.mark(cards, verdict);
    const next = this.open.find((card) => this.cards.indexOf(card) > this.cards.indexOf(cards[0])) ?? this.open[0];
    if (next) this.focus(next);
    else (this.more ?? cards[0].querySelector("[data-undo-one]")).focus();

    const fields = () => [[verdict, ""], ...cards.map((card) => ["picked", boxOf(card).value])];
    post(this.form, this.form.action, fields).then(
      (reply) => {
        for (const card of cards) card.decision = reply.decisions[boxOf(card).value];
        this.report(reply.message);
      },
      (error) => {
        this.reopen(cards);
        this.report(error.message, true);
      },
    );
  }

  undoLast() {
    if (this.history.length) this.undo(this.history.at(-1));
  }

  undo(cards) {
    const verdict = cards[0].dataset.verdict;
    this.reopen(cards);
    this.focus(cards[0]);
    const fields = () => cards.filter((card) => card.decision).map((card) => ["decisions", card.decision]);
    post(this.form, this.form.dataset.undoUrl, fields).then(
      (reply) => this.report(reply.message),
      (error) => {
        if (cards.some((card) => card.decision)) this.mark(cards, verdict);
        this.report(error.message, true);
      },
    );
  }

  reopen(cards) {
    this.history = this.history.map((step) => step.filter((card) => !cards.includes(card))).filter((step) => step.length);
    this.mark(cards, "");
  }

  mark(cards, verdict) {
    for (const card of cards) {
      card.dataset.verdict = verdict;
      Object.assign(boxOf(card), { checked: false, disabled: Boolean(verdict) });
    }
    if (this.undoButton) this.undoButton.disabled = !this.history.length && !this.canUndoEarlier;
    countSelected(this.form);
  }

  report(text, failed = false) {
    this.status.textContent = text;
    this.status.classList.toggle("error", failed);
  }
}

for (const form of document.querySelectorAll("form[data-review]")) new Review(form);
