// One process and one browser for all. The first run goes first, since it needs a server with no account.
import "./first-run.ts";
import "./lists.ts";
import "./overload.ts";
import "./triage.ts";
import "./stack.ts";
import "./occurrence.ts";
import "./narrowing.ts";
import "./live.ts";
import "./analytics.ts";
import "./explorer.ts";
import "./currencies.ts";
import "./settings.ts";
import "./edits.ts";
import "./forms.ts";
import "./outages.ts";
import "./access.ts";
import "./every-page.ts";
