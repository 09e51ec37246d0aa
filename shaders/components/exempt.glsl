bool is_exempt(uint component)
{
    return uvec2(args.exempt) != uvec2(0) && args.exempt.at[component] != 0;
}
