// Characters that draw nothing, or that move other text, and so could hide something from a reader.
export const IN_CODE = /([^\P{Cc}\n\t]|[\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]|[^\P{Zs} ])/u;
// Prose keeps the joiners, selectors and spaces that emoji and many scripts need.
export const IN_PROSE = /([^\P{Cc}\n\t]|[\p{Cs}\u200b\u2060-\u2069\u202a-\u202e\ufeff\u{e0000}-\u{e007f}])/u;
