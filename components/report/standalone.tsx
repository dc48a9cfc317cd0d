import "./standalone.css";
import { createRoot } from "react-dom/client";
import { parseReport } from "@/lib/report/format";
import { openReport } from "@/lib/report/open";
import { ReportViewer } from "./viewer";

// The script of an HTML report. If it fails, the plain text that it would replace stays.
const opened = openReport(parseReport(document.getElementById("report")?.textContent ?? ""));
createRoot(document.getElementById("root") as HTMLElement).render(<ReportViewer opened={opened} />);
