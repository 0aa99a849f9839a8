"""Rules for the flags of the command line."""

FlagInfo = provider("What a flag is set to.", fields = ["value"])

def _flag(ctx):
    return [FlagInfo(value = ctx.build_setting_value)]

bool_flag = rule(_flag, build_setting = config.bool(flag = True))
int_flag = rule(_flag, build_setting = config.int(flag = True))
