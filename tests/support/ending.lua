-- Busted loads this first. As the launcher does, it lets the driver finish before the process tears its compiler down.

require("busted").subscribe({ "exit" }, function()
  local native = package.loaded["moonshade.native"]
  if native then
    native.C.ms_gpu_stop()
  end
  return nil, true
end)
