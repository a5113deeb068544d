#include "plan/array_cache.h"

#include <utility>

namespace clyde {

ArrayCache::Entry ArrayCache::get(const BufferSpec& spec)
{
    const std::string key = spec.key();
    used_.insert(unused_.extract(key));
    if (!used_.contains(key))
        used_[key] = {std::make_shared<Array>(makeArray(spec)), std::to_string(++made_)};
    return {used_[key].array, used_[key].identity, spec.isUnset};
}

void ArrayCache::dropUnused()
{
    unused_ = std::exchange(used_, {});
}

} // namespace clyde
