/** Of one route: what the Gateway API allows, with 16 hostnames and 128 matches. */
export const MOST_RULES = 2_048;
