// A link or key that is shown once.

const secret = document.getElementById("secret");
const button = document.getElementById("copy-secret");

secret.select();
button.hidden = !navigator.clipboard; // which only HTTPS and localhost have
button.addEventListener("click", async () => {
  await navigator.clipboard.writeText(secret.value);
  button.textContent = "Copied";
});
// Reloading must not make another.
history.replaceState(null, "", secret.closest("[data-page]").dataset.page);
