// The editing state of one string's translation: its unsaved text, warnings and comments.

import { call, newRequestId } from "../api/calls.js";
import { redraw } from "../page/dom.js";
import { identity } from "../page/identity.js";
import { explain, reporting } from "../page/notices.js";

const DEBOUNCE_MS = 300;

export class TranslationEditor {
  reason = "";
  comment = "";
  /** A `refusal`, or `warnings` about `checked`, the server's normal form of the text `typed`. */
  review = {};
  saved = false;
  /** The comments and revisions, once they have been asked for. */
  discussion = null;
  onSaved = () => {};

  #timer;
  #saving = Promise.resolve();

  constructor(language, string) {
    this.language = language;
    this.string = string;
    this.text = string.translation.text;
  }

  get edited() {
    return this.text !== this.string.translation.text;
  }

  type(text) {
    this.text = text;
    this.saved = false;
    clearTimeout(this.#timer);
    if (text) this.#timer = setTimeout(() => this.#submit(true), DEBOUNCE_MS);
    else this.review = {};
  }

  fix({ start, end, suggestion }) {
    const characters = [...this.review.checked];
    characters.splice(start, end - start, suggestion);
    this.type(characters.join(""));
  }

  /** Saves are queued, since each save quotes the revision that the one before it made. */
  save() {
    clearTimeout(this.#timer);
    this.#saving = this.#saving.then(() => this.#submit(false));
  }

  async loadDiscussion() {
    const replies = await Promise.all(
      ["ListComments", "ListRevisions"].map((name) => this.#ask(name)),
    );
    this.discussion = Object.assign(...replies);
    this.string.commentCount = this.discussion.comments[0]?.number ?? 0;
  }

  async addComment() {
    await this.#ask("AddComment", { text: this.comment, requestId: newRequestId() });
    this.comment = "";
    await this.loadDiscussion();
  }

  #ask(name, request) {
    return call(name, { language: this.language, key: this.string.key, ...request }, identity);
  }

  async #submit(validateOnly) {
    const { text, reason, string } = this;
    const seen = validateOnly
      ? {}
      : { expectedRevision: string.translation.revision, expectedSource: string.source };
    try {
      const { translation, warnings } = await this.#ask("SubmitTranslation", {
        text,
        reason,
        validateOnly,
        ...seen,
      });
      if (text === this.text) this.review = { warnings, checked: translation.text, typed: text };
      if (!validateOnly) this.#accept(text, translation);
    } catch (error) {
      if (text === this.text) this.review = { refusal: explain(error) };
      if (error.status === "ABORTED") await reporting(() => this.#reload());
    }
    redraw();
  }

  #accept(text, translation) {
    this.string.translation = translation;
    if (text === this.text)
      Object.assign(this, { text: translation.text, reason: "", saved: true });
    reporting(() => Promise.all([this.onSaved(), this.discussion && this.loadDiscussion()]));
  }

  // Somebody else got there first. Their text is shown, and saving again replaces it knowingly.
  async #reload() {
    const { key } = this.string;
    const { strings } = await call(
      "ListStrings",
      { language: this.language, query: key },
      identity,
    );
    this.string = strings.find((each) => each.key === key) ?? this.string;
    await this.loadDiscussion();
  }
}
