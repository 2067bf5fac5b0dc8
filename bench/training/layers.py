"""DeBERTa-v3's layer for one sequence, built to train a low-rank update fast on one CPU core.

The frozen matrices are multiplied in int8 both ways (as in SwitchBack, Wortsman et al. 2023), which is twice
as fast as bfloat16 and shows the update the rounding that it meets in the shipped graph. Attention and the
update are in bfloat16, and the residual stream in float32.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

HEADS = 12
RANK = 16
#: The update is `SCALE × up @ down`.
SCALE = 2.0
_HALF = torch.bfloat16


class Int8Matrix:
    """Multiplies by a fixed matrix's transpose, with a scale for each token and for each output."""

    def __init__(self, weight: Tensor) -> None:
        self.scales = weight.abs().amax(1).clamp_min(1e-12) / 127
        codes = (weight / self.scales[:, None]).round().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(codes, [200, weight.shape[1]])
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, inputs: Tensor) -> Tensor:
        wide = inputs.to(torch.float32, copy=True)
        step = torch.maximum(wide.amax(1, True), -wide.amin(1, True)).clamp_min_(1e-20) / 127
        # Unsigned, since oneDNN has no fast kernel for signed inputs. A direct cast to uint8 is slow.
        codes = wide.mul_(1 / step).add_(128.5).to(torch.int32).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            codes, 1.0, 128, self.packed, self.scales, self.zeros, None, 1.0, 0, _HALF, "none", [], ""
        )
        return product.mul_(step.to(_HALF))


class _TunedProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx, inputs: Tensor, down: Tensor, up: Tensor, dense: "Dense") -> Tensor:
        half, down, up = inputs.to(_HALF), down.to(_HALF), (SCALE * up).to(_HALF)
        narrow = half @ down.T
        ctx.save_for_backward(half, narrow, down, up)
        ctx.dense = dense
        return dense.frozen(inputs).addmm_(narrow, up.T)

    @staticmethod
    def backward(ctx, slope: Tensor):
        half, narrow, down, up = ctx.saved_tensors
        slope = slope.contiguous()
        inner = slope @ up
        below = ctx.dense.transposed(slope).addmm_(inner, down) if ctx.needs_input_grad[0] else None
        return below, inner.T @ half, SCALE * (narrow.T @ slope).T, None


class Dense(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, tuned: bool) -> None:
        super().__init__()
        self.matrix, self.bias, self.tuned = Int8Matrix(weight), bias.to(_HALF), tuned
        if tuned:
            self.transposed = Int8Matrix(weight.T)
            outputs, inputs = weight.shape
            self.down = nn.Parameter(torch.empty(RANK, inputs).uniform_(-1, 1) / math.sqrt(inputs))
            self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def frozen(self, inputs: Tensor) -> Tensor:
        return self.matrix(inputs).add_(self.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        return _TunedProduct.apply(inputs, self.down, self.up, self) if self.tuned else self.frozen(inputs)


def _skewed(by_distance: Tensor) -> Tensor:
    """A view with column n + j − i of row i at column j, which is far cheaper than a gather."""
    heads, n, _ = by_distance.shape
    return by_distance.as_strided((heads, n, n), (2 * n * n, 2 * n - 1, 1), n)


class _Attention(torch.autograd.Function):
    """Disentangled attention over the first `length` tokens. The tables of positions take no gradient."""

    @staticmethod
    def forward(ctx, joined: Tensor, keys_at: Tensor, queries_at: Tensor, length: int) -> Tensor:
        n = len(joined)
        query, key, value = joined.view(n, 3, HEADS, -1).permute(1, 2, 0, 3).contiguous()
        scores = query @ key.mT
        scores += _skewed(query @ keys_at.mT)
        scores += _skewed(key @ queries_at.mT).mT
        scores *= 1 / math.sqrt(3 * query.shape[-1])
        scores[:, :, length:] = -math.inf
        shares = scores.softmax(-1)
        ctx.save_for_backward(query, key, value, shares, keys_at, queries_at)
        return (shares @ value).transpose(0, 1).reshape(n, -1)

    @staticmethod
    def backward(ctx, slope: Tensor):
        query, key, value, shares, keys_at, queries_at = ctx.saved_tensors
        n = len(slope)
        slope = slope.view(n, HEADS, -1).transpose(0, 1).contiguous()
        scaled = slope / math.sqrt(3 * query.shape[-1])
        scores = torch._softmax_backward_data(scaled @ value.mT, shares, -1, _HALF)
        by_distance = scores.new_zeros(HEADS, n, 2 * n)
        _skewed(by_distance).copy_(scores)
        of_query = scores @ key + by_distance @ keys_at
        scores = scores.mT.contiguous()
        _skewed(by_distance).copy_(scores)
        of_key = scores @ query + by_distance @ queries_at
        joined = torch.stack([of_query, of_key, (slope.mT @ shares).mT])
        return joined.permute(2, 0, 1, 3).reshape(n, -1), None, None, None


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], positions: Tensor, tuned: bool) -> None:
        """`positions` has a row for each distance from −512 to 512."""
        super().__init__()

        def pair(name: str) -> tuple[Tensor, Tensor]:
            return weights[f"{name}.weight"], weights[f"{name}.bias"]

        def table(role: str) -> Tensor:
            projected = functional.linear(positions, *pair(f"attention.self.{role}_proj"))
            return projected.view(len(positions), HEADS, -1).transpose(0, 1).to(_HALF)

        roles = [pair(f"attention.self.{role}_proj") for role in ("query", "key", "value")]
        self.joined = Dense(*map(torch.cat, zip(*roles, strict=True)), tuned)
        self.attended = Dense(*pair("attention.output.dense"), tuned)
        self.widened = Dense(*pair("intermediate.dense"), tuned)
        self.narrowed = Dense(*pair("output.dense"), tuned)
        self.norms = pair("attention.output.LayerNorm"), pair("output.LayerNorm")
        self.tables = table("key").flip(1), table("query")

    def forward(self, hidden: Tensor, length: int, kept: Tensor | None = None) -> Tensor:
        """The next states, of the `kept` tokens only if they are given."""
        n, middle = len(hidden), self.tables[0].shape[1] // 2
        tables = (table[:, middle - n : middle + n].contiguous() for table in self.tables)
        context = _Attention.apply(self.joined(hidden), *tables, length)
        if kept is not None:
            hidden, context = hidden[kept], context[kept]
        hidden = normalised(hidden + self.attended(context), *self.norms[0])
        return normalised(hidden + self.narrowed(functional.gelu(self.widened(hidden))), *self.norms[1])


def normalised(states: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
    return functional.layer_norm(states, gain.shape, gain, bias, 1e-7)
