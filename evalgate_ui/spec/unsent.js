// Streamlit sends a box's text only when it is submitted. Until then a copy stays in this tab, so
// that a refresh puts it back. The key changes with each question, which retires the copy.

const BOX = ".st-key-spec_answer textarea";

export default function ({ data: key }) {
  const remember = ({ target }) => target.matches(BOX) && sessionStorage.setItem(key, target.value);
  document.addEventListener("input", remember, true);

  const restoring = setInterval(() => {
    const box = document.querySelector(BOX);
    if (!box) return;
    clearInterval(restoring);
    const text = sessionStorage.getItem(key);
    if (!text || box.value) return;
    // React ignores a plain assignment.
    Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(box, text);
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }, 50);

  return () => {
    clearInterval(restoring);
    document.removeEventListener("input", remember, true);
  };
}
