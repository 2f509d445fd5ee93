import { enliven } from "../form/live.js";

enliven(document.getElementById("definition"));
