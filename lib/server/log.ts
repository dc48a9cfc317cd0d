import { pino, type DestinationStream, type Logger } from "pino";

/** JSON lines, each with `level`, an ISO `time`, and its text under `messageKey`. */
export function jsonLog(stream: DestinationStream, messageKey = "msg"): Logger {
  return pino(
    {
      messageKey,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    stream,
  );
}
