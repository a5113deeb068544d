#include "data/stores/device_json.h"

#include <nlohmann/json.hpp>

namespace clyde {

std::string devicesAsJson(std::span<const Device> devices)
{
    using Json = nlohmann::ordered_json;
    const auto valueJson = []<typename Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, std::monostate>)
            return Json();
        else
            return Json(value);
    };
    Json list = Json::array();
    for (const Device& device : devices) {
        Json properties = Json::object();
        for (const Property& property : device.properties)
            properties[property.name] = std::visit(valueJson, property.value);
        list.push_back({{"id", device.id()},
                        {"name", device.name},
                        {"platform", device.platform},
                        {"type", device.type},
                        {"properties", properties}});
    }
    return list.dump(2, ' ', false, Json::error_handler_t::replace);
}

} // namespace clyde
