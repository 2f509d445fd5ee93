// A page of an experiment on which only the status changes.

import { watchStatus } from "../status.js";

watchStatus();
