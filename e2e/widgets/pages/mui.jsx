import Autocomplete from '@mui/material/Autocomplete';
import Button from '@mui/material/Button';
import Dialog from '@mui/material/Dialog';
import DialogActions from '@mui/material/DialogActions';
import DialogContent from '@mui/material/DialogContent';
import DialogTitle from '@mui/material/DialogTitle';
import FormControl from '@mui/material/FormControl';
import FormControlLabel from '@mui/material/FormControlLabel';
import FormLabel from '@mui/material/FormLabel';
import InputLabel from '@mui/material/InputLabel';
import MenuItem from '@mui/material/MenuItem';
import Radio from '@mui/material/Radio';
import RadioGroup from '@mui/material/RadioGroup';
import Select from '@mui/material/Select';
import Slider from '@mui/material/Slider';
import Stack from '@mui/material/Stack';
import Switch from '@mui/material/Switch';
import TextField from '@mui/material/TextField';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { countries, sizes } from '../choices.js';

function Form() {
  const [values, setValues] = useState({
    size: '',
    country: null,
    alerts: false,
    volume: 30,
    plan: 'Free',
    dialog: false,
    nickname: '',
  });
  window.state = () => values;
  const set = (name, value) => setValues((old) => ({ ...old, [name]: value }));
  return (
    <Stack spacing={2}>
      <FormControl fullWidth>
        <InputLabel id="size-label">Size</InputLabel>
        <Select labelId="size-label" label="Size" value={values.size} onChange={(e) => set('size', e.target.value)}>
          {sizes.map((size) => (
            <MenuItem key={size} value={size}>
              {size}
            </MenuItem>
          ))}
        </Select>
      </FormControl>
      <Autocomplete
        options={countries}
        value={values.country}
        onChange={(_, value) => set('country', value)}
        renderInput={(params) => <TextField {...params} label="Country" />}
      />
      <FormControlLabel
        label="Alerts"
        control={<Switch checked={values.alerts} onChange={(_, checked) => set('alerts', checked)} />}
      />
      <div>
        <FormLabel id="volume-label">Volume</FormLabel>
        <Slider aria-labelledby="volume-label" value={values.volume} onChange={(_, value) => set('volume', value)} />
      </div>
      <FormControl>
        <FormLabel id="plan-label">Plan</FormLabel>
        <RadioGroup aria-labelledby="plan-label" value={values.plan} onChange={(_, value) => set('plan', value)}>
          {['Free', 'Team', 'Business'].map((plan) => (
            <FormControlLabel key={plan} value={plan} label={plan} control={<Radio />} />
          ))}
        </RadioGroup>
      </FormControl>
      <Button onClick={() => set('dialog', true)}>Edit profile</Button>
      <Dialog open={values.dialog} onClose={() => set('dialog', false)}>
        <DialogTitle>Profile</DialogTitle>
        <DialogContent>
          <TextField
            label="Nickname"
            margin="dense"
            value={values.nickname}
            onChange={(e) => set('nickname', e.target.value)}
          />
        </DialogContent>
        <DialogActions>
          <Button onClick={() => set('dialog', false)}>Done</Button>
        </DialogActions>
      </Dialog>
    </Stack>
  );
}

createRoot(document.querySelector('main')).render(<Form />);
