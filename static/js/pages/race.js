import { watch } from "../live.js";
import { page } from "../page.js";
import { mountRace } from "../race-card.js";

mountRace((who, show) => watch("race", page.run ? { who, run: page.run } : { who }, show));
