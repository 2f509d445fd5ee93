import { watch } from "../live.js";
import { showMaps } from "../maps.js";

watch("maps", {}, showMaps);
