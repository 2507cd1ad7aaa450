
/* lunr trims every letter outside ASCII off the ends of an indexed word, and none off a query's. */
lunr.trimmer = (token) => token.update((word) => word.replace(/^[^\p{L}\p{M}\p{N}_]+|[^\p{L}\p{M}\p{N}_]+$/gu, ""));
lunr.Pipeline.registerFunction(lunr.trimmer, "unicodeTrimmer");
