// Half of an emoji in any box is not valid UTF-8, and the server would drop the whole message.
// This replaces it with U+FFFD before Streamlit reads the box.

if (!window.evalgateMendsText) {
  window.evalgateMendsText = true;
  window.addEventListener(
    "input",
    ({ target }) => {
      if (target.value?.isWellFormed?.() !== false) return;
      // React ignores a plain assignment.
      const { set } = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(target), "value");
      set.call(target, target.value.toWellFormed());
    },
    true,
  );
}
