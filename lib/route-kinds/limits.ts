/** Of one route: what the Gateway API allows, with 16 hostnames and 128 matches. */
export const MOST_RULES = 2_048;

/** Work that is done for each rule is rationed for a route with more. */
export const LARGE_ROUTE = 250;
