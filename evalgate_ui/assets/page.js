// Mends what Streamlit gets wrong, on every page.

if (!window.evalgatePageScript) {
  window.evalgatePageScript = true;

  // Half of an emoji in any box is not valid UTF-8, and the server would drop the whole message.
  const keepCharactersWhole = ({ target }) => {
    if (target.value?.isWellFormed?.() !== false) return;
    // React ignores a plain assignment.
    const { set } = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(target), "value");
    set.call(target, target.value.toWellFormed());
  };
  window.addEventListener("input", keepCharactersWhole, true);

  // A page opened from far down another would start there too, with its decision out of sight.
  const pushState = history.pushState.bind(history);
  history.pushState = (...entry) => {
    const before = location.pathname;
    pushState(...entry);
    if (location.pathname !== before) document.querySelector(".stMain")?.scrollTo(0, 0);
  };

  // The next page of responses starts at its first case.
  window.addEventListener("click", ({ target }) => {
    if (!target.closest?.('[class*="st-key-url_page_"] button')) return;
    document.querySelector(".st-key-run_boxes")?.scrollIntoView({ block: "start" });
  });

  // A form's edits live in its session, which a refresh ends. The server marks the page while it
  // holds any, but it learns of an edit only once the cursor has left the box.
  const FORM_BOX = '[class*="st-key-field_"] :is(textarea, input:not([role=combobox]))';
  const firstText = new WeakMap();
  window.addEventListener("focusin", ({ target }) => {
    if (target.matches?.(FORM_BOX) && !firstText.has(target)) firstText.set(target, target.value);
  });
  const isEdited = (box) => firstText.has(box) && firstText.get(box) !== box.value;
  window.addEventListener("beforeunload", (event) => {
    const edited = [...document.querySelectorAll(FORM_BOX)].some(isEdited);
    if (edited || document.querySelector(".eg-unsaved")) event.preventDefault();
  });
}
