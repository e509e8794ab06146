"""Small changes to valid inputs. Raw bytes seldom get past a parser, and these mostly do."""

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import DecodeError

NUMBERS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 13, 14, 15, 25, 26, 52, 53, 64, 255, 1000, 1001, 2**31 - 1]
NUMBERS += [-1, -2, -(2**31)]
WORDS = [
    *("game", "pepper", "ginny-o", "players", "rule", "score", "dealer", "hand", "first", "rack"),
    *("bid", "small", "big", "pass", "trump", "none", "no", "play", "draw", "exchange"),
    *("resign", "abort", "board", "auction", "one_round", "min_bid", "hand_limit", "true"),
    *("North", "East", "South", "West", "JK", "JK=9H@h8", "JK=JK@a1", "AS@z26", "2C@a0", "10♥️"),
    *(
        "",
        '"',
        '""',
        "#",
        "\\",
        ":",
        "@",
        "=",
        "/",
        "*",
        "\0",
        "\x1b[2J",
        "\x85",
        "\u2028",
        "\ufeff",
    ),
    *("0", "-1", "²", "٣", "1e3", "1_0", "9" * 100, "ß", "İ", "ﬀ", "\U0010ffff", "x" * 70),
]


def mutate_bytes(data, chance):
    start = chance.randint(0, len(data))
    end = min(len(data), start + chance.choice([0, 1, 1, 2, 8, len(data)]))
    middle = chance.choice([b"", chance.randbytes(max(1, end - start)), data[start:end] * 2])
    return data[:start] + middle + data[end:]


def mutate_list(items, chance):
    """Drop, repeat, swap or cut off items, in place."""
    if items:
        one, other = chance.randrange(len(items)), chance.randrange(len(items))
        match chance.randrange(4):
            case 0:
                del items[one]
            case 1:
                items.insert(other, items[one])
            case 2:
                items[one], items[other] = items[other], items[one]
            case 3:
                del items[one:]
    return items


def mutate_text(text, chance):
    lines = text.split("\n")
    if len(lines) > 1 and chance.random() < 0.3:
        return "\n".join(mutate_list(lines, chance))
    # Half of the changes go near the top, where a sheet has its rules.
    number = chance.randrange(min(len(lines), chance.choice([8, len(lines)])))
    words = lines[number].split(" ")
    place = chance.randrange(len(words))
    word = chance.choice(chance.choice([WORDS, text.split() or WORDS]))
    match chance.randrange(4):
        case 0:
            mutate_list(words, chance)
        case 1:
            words[place] = word
        case 2:
            words.insert(place, word)
        case 3:
            cut = chance.randint(0, len(words[place]))
            words[place] = words[place][:cut] + word[:1] + words[place][cut + 1 :]
    lines[number] = " ".join(words)
    return "\n".join(lines)


def mutate_encoded(message_type, data, chance):
    try:
        message = message_type.FromString(data)
    except DecodeError:
        return mutate_bytes(data, chance)
    mutate_message(message, chance)
    return message.SerializeToString(deterministic=True)


def mutate_message(message, chance):
    """Change one field at any depth, in place."""
    parts = [*_parts(message)]
    # By type first, or the cards would crowd out the few fields that say what they mean.
    kind = chance.choice(sorted({part.DESCRIPTOR.full_name for part in parts}))
    alike = [part for part in parts if part.DESCRIPTOR.full_name == kind]
    part, other = chance.choice(alike), chance.choice(alike)
    if part is not other and chance.random() < 0.3:
        # Swapping two cards keeps the pack whole, so the checks behind that one are reached.
        held, others = part.SerializeToString(), other.SerializeToString()
        part.ParseFromString(others)
        other.ParseFromString(held)
    elif part.DESCRIPTOR.fields:
        _mutate_field(part, chance.choice(part.DESCRIPTOR.fields), chance)


def _is_map(field):
    return field.message_type is not None and field.message_type.GetOptions().map_entry


def _parts(message):
    yield message
    for field, value in message.ListFields():
        if field.message_type is not None and not _is_map(field):
            for part in value if field.is_repeated else [value]:
                yield from _parts(part)


def _mutate_field(message, field, chance):
    value = getattr(message, field.name)
    if chance.random() < 0.15:
        message.ClearField(field.name)
    elif _is_map(field):
        key = chance.choice([*sorted(value), chance.choice(WORDS)])
        if field.message_type.fields_by_name["value"].message_type is None:
            value[key] = mutate_text(value.get(key, ""), chance)
        else:
            mutate_message(value[key], chance)
    elif field.is_repeated:
        items = mutate_list(list(value), chance)
        if field.message_type is None and (not items or chance.random() < 0.6):
            place = chance.randint(0, len(items))
            old = items[place] if place < len(items) else None
            items[place : place + 1] = [_scalar(field, old, chance)]
        del value[:]
        value.extend(items)
        if field.message_type is not None and chance.random() < 0.2:
            mutate_message(value.add(), chance)
    elif field.message_type is not None:
        value.SetInParent()
        mutate_message(value, chance)
    else:
        setattr(message, field.name, _scalar(field, value, chance))


def _scalar(field, old, chance):
    if field.type == FieldDescriptor.TYPE_STRING:
        return mutate_text(old or "", chance)
    if field.type == FieldDescriptor.TYPE_BYTES:
        return mutate_bytes(old or b"", chance)
    if field.type == FieldDescriptor.TYPE_BOOL:
        return not old
    number = chance.choice([chance.choice(NUMBERS), chance.randrange(5), (old or 0) + 1])
    is_unsigned = field.cpp_type in (field.CPPTYPE_UINT32, field.CPPTYPE_UINT64)
    return min(abs(number) if is_unsigned else number, 2**31 - 1)
