// The bits to invert in the high words, so that the integers order as unsigned ones.
uint sign_flip()
{
    return uint((args.summary.at[SUMMARY_SIGNS] & SIGN_NEGATIVE) != 0) << 31;
}
