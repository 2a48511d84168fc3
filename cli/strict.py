"""Refuses an option that is given twice, of which Click would keep the last."""

import click


class StrictCommand(click.Command):
    """A command whose options may each be given once, unless they are declared `multiple`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse a repeated option, and then parse the arguments as usual."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option in given:
            if not option.multiple and given.count(option) > 1:
                names = "/".join([*option.opts, *option.secondary_opts])
                raise click.UsageError(f"{names} is given more than once: keep one.", ctx)
        return super().parse_args(ctx, args)
