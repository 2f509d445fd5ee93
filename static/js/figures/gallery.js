import { page } from "../page.js";
import { watchStatus } from "../status.js";
import { drawPictures } from "./showing.js";

watchStatus({});
if (page.figure) await drawPictures(document.querySelector("[data-chart]"), page.figure);
