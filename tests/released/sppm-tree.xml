<?xml version="1.0" encoding="UTF-8"?>
<sppm-tree version="1" patterns="23" inner_x="-17.5 17.5" inner_y="-10.0 0.0 10.0">
<ball zone="1">
  <player zone="1">
    <player zone="1">
      <player zone="2">
        <pattern id="11"/>
      </player>
    </player>
  </player>
</ball>
<ball zone="2">
  <player zone="2">
    <player zone="2">
      <pattern id="2"/>
      <pattern id="15"/>
      <player zone="2">
        <player zone="5">
          <pattern id="12"/>
        </player>
      </player>
    </player>
  </player>
</ball>
<ball zone="3">
  <player zone="3">
    <player zone="3">
      <pattern id="21"/>
    </player>
  </player>
</ball>
<ball zone="4">
  <player zone="2">
    <player zone="4">
      <player zone="8">
        <pattern id="16"/>
      </player>
    </player>
  </player>
</ball>
<ball zone="5">
  <player zone="2">
    <player zone="2">
      <player zone="5">
        <player zone="5">
          <player zone="5">
            <pattern id="20"/>
          </player>
        </player>
      </player>
    </player>
  </player>
</ball>
<ball zone="6">
  <player zone="6">
    <pattern id="3"/>
  </player>
</ball>
<ball zone="8">
  <player zone="5">
    <player zone="5">
      <pattern id="0"/>
    </player>
    <player zone="8">
      <player zone="8">
        <pattern id="17"/>
      </player>
    </player>
  </player>
  <player zone="8">
    <player zone="8">
      <pattern id="1"/>
      <pattern id="4"/>
    </player>
    <player zone="11">
      <pattern id="5"/>
    </player>
  </player>
</ball>
<ball zone="10">
  <player zone="10">
    <player zone="10">
      <pattern id="13"/>
      <player zone="11">
        <pattern id="14"/>
        <pattern id="22"/>
      </player>
    </player>
  </player>
</ball>
<ball zone="11">
  <player zone="8">
    <player zone="11">
      <pattern id="18"/>
    </player>
  </player>
  <player zone="11">
    <player zone="11">
      <pattern id="19"/>
      <player zone="12">
        <pattern id="6"/>
      </player>
    </player>
    <player zone="12">
      <pattern id="7"/>
    </player>
  </player>
</ball>
<ball zone="12">
  <player zone="11">
    <player zone="11">
      <player zone="12">
        <player zone="12">
          <player zone="12">
            <pattern id="8"/>
          </player>
        </player>
      </player>
    </player>
  </player>
  <player zone="12">
    <player zone="12">
      <pattern id="9"/>
      <pattern id="10"/>
    </player>
  </player>
</ball>
</sppm-tree>
