// This page edits any one file of the library.

import { acceptDrops } from "../import/drop.js";
import { ApiError, get, post } from "../lib/api.js";
import { installed } from "../lib/installed.js";
import { lane } from "../lib/lane.js";
import { carryRecipe } from "../lib/navigation.js";
import { attempt, isDialogOpen, menu, shortcutSheet, toast, toastError } from "../lib/ui/dialogs.js";
import { button, byId, emptyState, fill, h } from "../lib/ui/dom.js";
import { downloadActions } from "../lib/ui/download.js";
import { explained, readMore } from "../lib/ui/help.js";
import { iconButton } from "../lib/ui/icons.js";
import { Tabs } from "../lib/ui/tabs.js";
import { watchLibrary } from "../lib/watch.js";
import { deleteFile, duplicateFile, restoreFile } from "../library/actions.js";
import { renameFile } from "../library/renaming.js";
import { EditorAddress } from "./address.js";
import { isInUse } from "./conditions.js";
import { CANVAS_SHORTCUTS } from "./drawing/tools/commands.js";
import { renamersOf } from "./form/saved-names.js";
import { inFormWords } from "./form/words.js";
import { FormEditor } from "./form-editor.js";
import { GRAPH_SHORTCUTS } from "./graph/actions.js";
import { GraphEditor } from "./graph/graph-editor.js";
import { showImpact } from "./impact-dialog.js";
import { LivePlay } from "./live/live-play.js";
import { LivePlot } from "./live/live-plot.js";
import { LivePreview } from "./live/live-preview.js";
import { PrefabEditor } from "./prefab-editor.js";
import { ProblemsPanel } from "./problems-panel.js";
import { Disk, readFile, renamedTo } from "./saving/disk.js";
import { Draft } from "./saving/draft.js";
import { HistoryView } from "./saving/history-view.js";
import { KeptDrafts } from "./saving/kept-drafts.js";
import { draftToResume, followFile, forgetDraft, refileDrafts, Stash } from "./saving/stash.js";
import { viewChosen } from "./state.js";
import { TextView } from "./text-view.js";
import { useFloorButton } from "./use-floor.js";

const SHORTCUTS = [
  ["Ctrl S", "Save"],
  ["Ctrl Z", "Undo"],
  ["Ctrl Y", "Redo (or Ctrl Shift Z)"],
];

const PAUSE_MS = 30;
const LONGEST_WAIT_MS = 300;
const app = byId("app");
const ref = app.dataset.ref ?? "";
const kind = installed.kinds[ref.split("/")[0]];

const tuneUrl = (/** @type {string} */ recipe) =>
  `survey?${new URLSearchParams({ view: "tune", recipe: recipe.split("/")[1] })}`;

/**
 * @param {Draft} draft
 * @param {EditorAddress} address
 * @param {Vocabulary} vocabulary
 */
function previewFor(draft, address, vocabulary) {
  if (kind?.noun === "persona") return new LivePlay(draft, address, vocabulary);
  return kind?.noun === "plot" ? new LivePlot(draft, address) : new LivePreview(draft, address);
}

class EditorPage {
  #banner = h("div", { class: "banner", role: "status" });
  /** @type {number | null} This is when the oldest edit that awaits inspection was made. */
  #waitingSince = null;
  address = new EditorAddress();
  /** @type {Recipe[]} */
  #recipes = [];
  #state = h("small", { class: "state", role: "status" });

  /**
   * @param {Draft} draft
   * @param {import("./form/form.js").Context} context
   */
  constructor(draft, context) {
    this.draft = draft;
    this.context = context;
    this.disk = new Disk(draft, () => this.#showState());
    if (!kind || ref.startsWith("recipes/")) context.renamerAt = renamersOf(this.disk);
    this.kept = new KeptDrafts(this.disk);
    this.preview = previewFor(draft, this.address, context.vocabulary);
    const mayBeDrawn = kind?.is_drawn || Object.keys(kind?.inks ?? {}).length > 0;
    this.canvasEditor = mayBeDrawn ? new PrefabEditor(draft, context, this.address) : null;
    const pane = ref.startsWith("flows/") && this.preview instanceof LivePreview && this.preview.panes[0];
    this.graphEditor = pane ? new GraphEditor(draft, context, this.address, pane) : null;
    this.formEditor = this.graphEditor || kind?.is_drawn ? null : new FormEditor(draft, context);
    this.editors = [this.formEditor, this.canvasEditor, this.graphEditor].filter((each) => each !== null);
    this.editor = this.editors[0];
    this.text = new TextView(draft);
    this.history = new HistoryView(this.disk);
    this.problems = new ProblemsPanel((problem) => this.#reveal(problem));
    this.unusable = emptyState(
      "This file can be edited only as text for now",
      h("p", {}, "It is not valid TOML, or not of the right shape."),
      button("Edit the text", () => this.#goTo("text"), { class: "primary" }),
      readMore("manual/problems#any-file"),
    );
    this.views = new Tabs(
      {
        main: [
          this.editor.label,
          h(
            "div",
            { class: "main-view" },
            this.editors.map(({ element }) => element),
            this.unusable,
          ),
          context.schema["x-help"],
        ],
        text: ["TOML", this.text.element, context.schema["x-help"]],
        history: ["History", this.history.element, "manual/workbench#history"],
      },
      (view) => this.#goTo(view),
    );
    this.inspect = lane(
      async () => {
        // Line numbers must be those of the text on screen.
        const content = this.views.current === "text" ? await draft.textOf() : draft.content;
        return post("drafts/inspect", { ref, draft: content, ...this.editor.focus });
      },
      (inspection) => {
        this.editor.show(inspection);
        this.problems.show(inspection.problems.map((/** @type {Problem} */ each) => this.#worded(each)));
        this.text.mark(inspection.problems);
      },
      (error) => this.problems.fail(error),
      this.problems.element,
    );
    this.undoButton = iconButton("undo", "Undo", () => draft.undo(), "Ctrl Z");
    this.redoButton = iconButton("redo", "Redo", () => draft.redo(), "Ctrl Y");
    this.impactButton = button("Impact", () => this.#showImpact(), {
      title: "Which seeds the unsaved changes would change",
    });
    this.#layOut();
    this.#listen();
    this.#chooseEditor();
    this.editor.refresh();
    if (!this.address.state.view && !this.editor.isUsable) this.#goTo("text");
    else this.#showView();
  }

  #layOut() {
    fill(
      byId("page-bar"),
      h(
        "h1",
        {},
        kind && h("span", { class: "folder" }, h("a", { href: `./?folder=${ref.split("/")[0]}` }, kind.title), " / "),
        h("span", { class: "file-name", title: ref }, kind ? ref.split("/")[1] : "Tiles and things"),
      ),
      this.views.barWithHelp,
      h("span", { class: "spacer" }),
      this.#state,
      this.undoButton,
      this.redoButton,
      iconButton("help", "Shortcuts", () => this.#showShortcuts(), "?"),
      iconButton("more", "File actions", (event) => menu(event, this.#actions())),
      kind?.is_drawn &&
        iconButton("download", "Download", (event) =>
          menu(event, downloadActions("drafts/export", { ref, draft: this.draft.content }, { isPrefab: true })),
        ),
      !(this.preview instanceof LivePlay) && this.impactButton,
      useFloorButton(this.disk),
      ref.startsWith("recipes/") &&
        h("a", { class: "button", href: tuneUrl(ref), title: "Tune the saved recipe to its targets" }, "Tune"),
      button("Save", () => this.#save(), { class: "primary", title: "Save (Ctrl S)" }),
    );
    fill(
      app,
      h("div", { class: "work stack" }, this.#banner, this.kept.element, this.views.elements),
      h("aside", { class: "side" }, this.preview.element, this.problems.element, this.canvasEditor?.side),
    );
  }

  #listen() {
    const { draft } = this;
    this.address.watch(["view"], () => this.#showView());
    this.address.watch(["room", "link"], () => this.inspect());
    draft.onChange((by) => {
      this.#chooseEditor();
      this.#showState();
      if (by === draft) return;
      this.#follow();
    });
    addEventListener("keydown", (event) => {
      if (isDialogOpen()) return;
      const key = event.key.toLowerCase();
      const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
      if (key === "?" && !typing) return this.#showShortcuts();
      if (!(event.ctrlKey || event.metaKey) || event.altKey || !["s", "z", "y"].includes(key)) return;
      event.preventDefault();
      if (key === "s") this.#save();
      else if (key === "y" || event.shiftKey) draft.redo();
      else draft.undo();
    });
    addEventListener("beforeunload", (event) => draft.dirty && !draft.stashed && event.preventDefault());
    watchLibrary(
      lane(
        () => Promise.all([get("vocabulary"), get("recipes"), this.disk.look(), refileDrafts()]),
        ([vocabulary, recipes]) => {
          const changed = JSON.stringify(vocabulary) !== JSON.stringify(this.context.vocabulary);
          Object.assign(this.context.vocabulary, vocabulary);
          if (changed) this.editor.refresh();
          this.graphEditor?.listRooms();
          this.kept.forgetSaved();
          this.#recipes = recipes.items;
          this.preview.refresh();
          draft.parse();
          this.text.refresh();
          this.inspect();
          if (this.views.current === "history") this.history.refresh();
        },
        (error) => toastError(error),
      ),
    );
  }

  /** A pattern has a canvas only while its `grid` is in use, so any edit, undo or reload may change its editor. */
  #chooseEditor() {
    const { canvasEditor, formEditor, draft } = this;
    if (!canvasEditor || !formEditor || !draft.data) return;
    const editor = isInUse(this.context.schema, "grid", draft.data) ? canvasEditor : formEditor;
    if (editor === this.editor) return;
    this.editor = editor;
    this.views.buttons.main.textContent = editor.label;
    editor.refresh();
  }

  /** The preview has the server to itself. Problems follow at the first pause, or now and then during a long drag. */
  async #follow() {
    const version = this.draft.now;
    this.#waitingSince ??= performance.now();
    this.problems.element.setAttribute("aria-busy", "true");
    if (this.editor.needsInspectionAtOnce || performance.now() - this.#waitingSince > LONGEST_WAIT_MS)
      this.#inspectNow();
    await this.preview.refresh();
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (version === this.draft.now && this.#waitingSince !== null) this.#inspectNow();
  }

  #inspectNow() {
    this.#waitingSince = null;
    this.inspect();
  }

  #save() {
    return attempt(async () => {
      try {
        await this.disk.save();
      } catch (error) {
        const [problem] = error instanceof ApiError && error.code === "malformed" ? error.problems : [];
        if (!problem || this.views.current !== "main") throw error;
        const { message, fix } = this.#worded(problem);
        this.editor.reveal(problem);
        throw new Error(`Not saved. ${message} ${fix}`);
      }
    });
  }

  /**
   * Beside the text, a problem names keys as the file does. Beside a form, it names the fields.
   * @param {Problem} problem
   */
  #worded(problem) {
    return this.views.current === "text" ? problem : inFormWords(problem);
  }

  /** @returns {import("../lib/ui/dialogs.js").Action[]} */
  #actions() {
    const { draft, disk } = this;
    const revert = {
      label: "Discard unsaved changes",
      run: () => disk.adopt(disk.rival?.etag ? disk.rival : draft.saved, "Discarded"),
    };
    const rename = async () => {
      if (!draft.dirty || (await disk.save())) renameFile(ref, () => disk.look());
    };
    if (!kind) return [revert];
    return [
      revert,
      { label: "Duplicate…", run: () => duplicateFile(ref) },
      { label: draft.dirty ? "Save and rename…" : "Rename…", run: rename },
      { label: "Delete…", run: () => deleteFile(ref, draft.saved.etag, () => {}), kind: "danger" },
    ];
  }

  #showShortcuts() {
    const own = this.editor === this.canvasEditor ? CANVAS_SHORTCUTS : this.graphEditor ? GRAPH_SHORTCUTS : [];
    shortcutSheet([...SHORTCUTS, ...own]);
  }

  /** @param {string} view */
  #goTo(view) {
    this.address.replace((state) => viewChosen(state, view));
  }

  #showView() {
    const { view } = this.address.state;
    this.views.show(view);
    this.#showState();
    this.inspect();
    if (view === "history") this.history.refresh();
    if (view === "text") this.text.refresh();
  }

  #showImpact() {
    const { recipes, recipe } = this.preview.controls.choices;
    const users = this.#recipes.filter(({ id }) => recipes.includes(id));
    if (recipe && users.length) showImpact(this.draft, users, recipe);
    else toast("No recipe uses this file yet, so it changes no level.");
  }

  #showState() {
    const { draft, disk } = this;
    const state = draft.dirty ? "Unsaved changes" : "Saved";
    fill(this.#state, disk.isDeleted ? "Deleted" : state);
    this.kept.refresh();
    this.#state.classList.toggle("dirty", draft.dirty);
    const title = `${draft.dirty ? "● " : ""}${ref} · Undercroft`;
    if (document.title !== title) document.title = title;
    this.impactButton.disabled = !draft.dirty;
    this.undoButton.disabled = !draft.canUndo;
    this.redoButton.disabled = !draft.canRedo;
    this.unusable.hidden = this.editor.isUsable;
    for (const editor of this.editors) {
      editor.element.hidden = editor !== this.editor || !editor.isUsable;
      if (editor.side) editor.side.hidden = editor.element.hidden || this.views.current !== "main";
    }
    const notice = disk.rival?.etag
      ? [
          h("span", {}, "This file has changed on disk since you began editing it."),
          button("Compare", () => attempt(() => disk.offerBoth())),
        ]
      : disk.rival && [
          h("span", {}, "This file has been deleted."),
          button("Bring it back", () => attempt(() => disk.bringBack())),
        ];
    if (this.#banner.firstChild?.textContent !== notice?.[0].textContent) fill(this.#banner, notice);
  }

  /** @param {Problem} problem */
  async #reveal(problem) {
    if (this.views.current === "main" && this.editor.isUsable && this.editor.reveal(problem)) return;
    this.#goTo("text");
    await this.text.refresh();
    this.text.goTo(problem.line);
  }
}

/** @type {EditorPage | undefined} */
let page;

async function open() {
  const [file, vocabulary] = await Promise.all([readFile(ref), get("vocabulary")]);
  const generator = new URLSearchParams({ generator: String(file.data?.generator ?? "") });
  const schema = await get(`schemas/${kind?.noun ?? "library"}?${generator}`);
  const newRef = !file.etag && (await renamedTo(ref, file));
  if (newRef) return followFile(ref, newRef);
  const stashed = await draftToResume(ref, file);
  if (!file.etag && !stashed) {
    const restore = () => attempt(() => restoreFile(ref, undefined, () => location.reload()));
    const links = h(
      "div",
      { class: "row" },
      h("a", { class: "button primary", href: "./" }, "Back to the library"),
      Boolean(file.file) && button("Restore it", restore),
    );
    return fill(
      app,
      emptyState(
        `There is no ${ref}`,
        h("p", {}, file.file ? "It has been deleted." : "No file has had this id."),
        links,
        readMore("manual/workbench#history"),
      ),
    );
  }
  const draft = new Draft(ref, file, new Stash(ref), stashed);
  if (stashed && draft.stashed) forgetDraft(stashed.id);
  page = new EditorPage(draft, { schema, vocabulary });
  if (stashed) toast("Your unsaved changes are back.");
}

/** @type {import("../import/art-dialog.js").ArtChanger} A draft of library.toml takes the new tileset too. */
const changeArt = (change) => (!kind && page ? page.disk.alongside("tileset", change) : change());

carryRecipe(kind?.noun === "recipe" ? ref.split("/")[1] : undefined);
byId("open-anyway").addEventListener("click", () => document.body.classList.add("edits-anyway"));
acceptDrops(changeArt);
open().catch((error) =>
  fill(
    app,
    emptyState(
      "This file cannot be opened",
      h("p", {}, explained(error)),
      readMore("manual/deployment#when-things-fail"),
    ),
  ),
);
