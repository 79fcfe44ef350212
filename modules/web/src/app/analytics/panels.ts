import { count, percent, type Format } from "../format/numbers";

export interface Report {
  label: string;
  route: "breakdown" | "pages" | "exit-pages";
  dimension: string;
  /** The first is the one that the rows are ranked by. */
  columns: { label: string; metric: string; format: Format }[];
}

export interface PanelOfReports {
  /** The address holds its chosen report under this name. */
  name: string;
  title: string;
  reports: Record<string, Report>;
}

const VISITORS = { label: "Visitors", metric: "visitors", format: count };
const BOUNCE = { label: "Bounce", metric: "bounce_rate", format: percent };

function breakdowns(labels: Record<string, string>): Record<string, Report> {
  return Object.fromEntries(
    Object.entries(labels).map(([dimension, label]) => [
      dimension,
      { label, route: "breakdown", dimension, columns: [VISITORS, BOUNCE] },
    ]),
  );
}

export const PANELS: PanelOfReports[] = [
  {
    name: "sources",
    title: "Sources",
    reports: breakdowns({ source: "Source", channel: "Channel", utm_campaign: "Campaign" }),
  },
  {
    name: "pages",
    title: "Pages",
    reports: {
      top: {
        label: "Page",
        route: "pages",
        dimension: "page",
        columns: [VISITORS, { label: "Views", metric: "pageviews", format: count }],
      },
      entries: {
        label: "Entry",
        route: "breakdown",
        dimension: "entry_page",
        columns: [VISITORS, BOUNCE],
      },
      exits: {
        label: "Exit",
        route: "exit-pages",
        dimension: "page",
        columns: [
          { label: "Exits", metric: "exits", format: count },
          { label: "Rate", metric: "exit_rate", format: percent },
        ],
      },
    },
  },
  {
    name: "places",
    title: "Places",
    reports: breakdowns({ country: "Country", region: "Region", city: "City" }),
  },
  {
    name: "devices",
    title: "Devices",
    reports: breakdowns({ browser: "Browser", os: "System", device: "Device" }),
  },
];
