"""Short code for `record.array[index]`, which is most of what the planner and the judge do.

numba builds a whole array header in memory for each such element, and takes it apart again: some fifty instructions
that LLVM then has to remove. These few give the same machine code.
"""

from typing import Any

from numba.core import cgutils, types
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.np.arrayobj import load_item, store_item


class _Lower(Lower):
    def lower_expr(self, result: Any, expression: Any) -> Any:
        is_field = expression.op == "getattr" and isinstance(self.typeof(expression.value.name), types.Record)
        if not (is_field and isinstance(result, types.NestedArray)):
            return super().lower_expr(result, expression)
        model, offset = (
            self.context.data_model_manager[result],
            self.typeof(expression.value.name).offset(expression.attr),
        )
        known = {"nitems": result.nitems, "itemsize": result.size, "shape": result.shape, "strides": result.strides}
        header = model.get_value_type()([known.get(name) for name in model._fields])
        element = self.context.get_data_type(result.dtype)
        data = cgutils.get_record_member(self.builder, self.loadvar(expression.value.name), offset, element)
        return self.builder.insert_value(header, data, model.get_field_position("data"))

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        if (address := self._address(array, index)) is None:
            return super().lower_getitem(result, expression, array, index, signature)
        kind = self.typeof(array.name)
        return self.context.cast(self.builder, load_item(self.context, self.builder, kind, address), kind.dtype, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if (address := self._address(array, index)) is None:
            return super().lower_setitem(array, index, value, signature)
        kind, number = self.typeof(array.name), self._cast_var(value, signature.args[2])
        number = self.context.cast(self.builder, number, signature.args[2], kind.dtype)
        return store_item(self.context, self.builder, kind, number, address)

    def _address(self, array: Any, index: Any) -> Any:
        """Where one number of a contiguous array lies; None for any other indexing, which is left to numba."""
        kind, index_kind, builder = self.typeof(array.name), self.typeof(index.name), self.builder
        kinds = list(index_kind) if isinstance(index_kind, types.BaseTuple) else [index_kind]
        if not (
            isinstance(kind, types.Array)
            and isinstance(kind.dtype, types.Number)
            and (kind.layout, kind.ndim) == ("C", len(kinds))
            and all(isinstance(each, types.Integer) for each in kinds)
            and not self.context.enable_boundscheck
        ):
            return None
        header, given, model = self.loadvar(array.name), self.loadvar(index.name), self.context.data_model_manager[kind]
        indices = cgutils.unpack_tuple(builder, given) if isinstance(index_kind, types.BaseTuple) else [given]
        offset = None
        for axis, (at, at_kind) in enumerate(zip(indices, kinds, strict=True)):
            at = self.context.cast(builder, at, at_kind, types.intp)
            size = builder.extract_value(header, [model.get_field_position("shape"), axis])
            if at_kind.signed:
                at = builder.select(builder.icmp_signed("<", at, at.type(0)), builder.add(at, size), at)
            offset = at if offset is None else builder.add(builder.mul(offset, size), at)
        return builder.gep(builder.extract_value(header, model.get_field_position("data")), [offset])


@register_pass(mutates_CFG=True, analysis_only=False)
class ShortLowering(NativeLowering):
    _name = "short_lowering"
    lowering_class = _Lower
