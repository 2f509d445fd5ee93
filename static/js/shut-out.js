import { html } from "./dom.js";

/** Take away all that the page shows, once its visitor may no longer see it. */
export function shutOut() {
  const notice = html("p", { class: "notice warning", role: "alert" }, "This page is no longer open to you.");
  for (const part of document.querySelectorAll("main > :not(#connection)")) part.remove();
  document.querySelector("main").append(notice);
}
