// Buttons that copy the link or token beside them.

const CONFIRM_MS = 2000;

for (const button of document.querySelectorAll("[data-copy]")) {
  const field = button.previousElementSibling;
  field.addEventListener("focus", () => field.select());
  button.addEventListener("click", async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected"; // over plain HTTP there is no clipboard to write to
    }
    setTimeout(() => (button.textContent = "Copy"), CONFIRM_MS);
  });
}
